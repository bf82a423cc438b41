"""Pictures of the data before any fit: a histogram, a scatter and a time series."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import groupby, pairwise
from typing import Any, TypeAlias

from ..errors import DataError, FormulaError, PyregError, counted, quote, require_choice, shorten
from ..fitting.chosen_rows import ChosenRows, open_table, variables_named
from ..fitting.options import Options, require_whole
from ..formula.expression import Node, Parser
from ..formula.terms import parse_sides
from ..formula.timeline import Calendar, stamps_by_time, stamps_in_row_order, stamps_in_time_order
from ..formula.variables import parse_variable
from ..numeric.groups import Stamp
from ..output.figure import MOST_GROUPS, Bars, Curve, Figure, Layer, Points
from ..tables.labels import read_labels, refuse_look_alikes
from ..tables.source import Names
from .drawing import Group, bin_edges, group_label, histogram, position_of, side_by_side

DATA_KINDS = ("histogram", "scatter", "series")
MOST_BINS, MOST_CATEGORIES = 500, 100

ByRow: TypeAlias = dict[int, float]  # a value for each row that has one


def data_figure(
    data: Any,
    what: str | Sequence[str],
    kind: str | None = None,
    *,
    by: str | None = None,
    bins: int | None = None,
    **keywords: Any,
) -> Figure:
    """By default "y ~ x" is a scatter, a variable with `time` a series, and else a histogram."""
    require_whole("bins", bins, 1, MOST_BINS)
    source, options = open_table(data, keywords)
    names = source.names
    is_pair = isinstance(what, str) and "~" in what and what not in names
    variables = _two_sides(str(what), names) if is_pair else variables_named(what, names)
    kind = _kind_of_plot(kind, is_pair, len(variables), has_time=options.time is not None)
    if bins is not None and kind != "histogram":
        raise PyregError(f"bins= is for a histogram, and this is a {kind}. Leave it out.")
    if kind == "series":  # each unit has a line of its own, whichever option names the units
        if by is None and len(variables) == 1:
            by = options.entity
        elif options.entity is None and by in names:
            options = options._replace(entity=by)
    grouping = None if by is None else parse_variable(by, names)
    used = [*variables, grouping] if grouping else variables
    rows = ChosenRows(source, used, options)
    entity, time = (name and names.resolve(name) for name in (options.entity, options.time))
    if (time or entity or options.consecutive) and not rows.needs_order and kind != "series":
        raise PyregError(
            f"Nothing in this {kind} follows time. Leave out time=, entity= and consecutive=."
        )
    if options.labels is None:
        _refuse_look_alikes(rows, [*used, *variables_named(options.entity, names)])
    groups = _groups(rows, grouping, may_be_many=kind == "series")
    if kind == "histogram":
        figure = _histogram(rows, variables[0], groups, bins)
    elif kind == "scatter":
        figure = _scatter(rows, variables[0], variables[1], groups)
    else:
        figure = _series(rows, variables, groups, options._replace(entity=entity, time=time))
    if rows.where.parts:  # a saved picture has no caption, so its title must say this
        figure = figure._replace(title=f"{figure.title}, where {rows.where.text}")
    return figure


def _kind_of_plot(kind: str | None, is_pair: bool, variables: int, has_time: bool) -> str:
    if kind is None:
        kind = "scatter" if is_pair else "series" if has_time else "histogram"
    require_choice("kind of plot of data", kind, DATA_KINDS)
    if kind == "scatter" and not is_pair:
        raise PyregError('A scatter needs two variables, written as "y ~ x".')
    if kind == "series" and (is_pair or not 1 <= variables <= MOST_GROUPS):
        raise PyregError(f"A series takes 1 to {MOST_GROUPS} variables, and the period as time=.")
    if kind == "histogram" and variables != 1:
        raise PyregError(
            'A histogram shows one variable. For a scatter write "y ~ x", and for series add time=.'
        )
    return kind


def _two_sides(text: str, names: Names) -> list[Node]:
    y, x = parse_sides(Parser(text, names.resolve))
    if x.op in ("+", "*", ":", "."):  # in a model these join terms, so a sum would mislead
        raise FormulaError(
            f"A scatter has one variable on each side, not {quote(x.typed)}. For a colour for "
            "each group use by=, and put arithmetic inside I()."
        )
    return [parse_variable(side.typed, names) for side in (y, x)]


def _refuse_look_alikes(rows: ChosenRows, variables: list[Node]) -> None:
    """As a fit does, since "North" and "north" would be drawn as two groups."""
    for variable in variables:
        column = variable.without_C()
        if column.op == "name" and rows.is_category(column):
            present, labels = rows.labels(column)
            first_rows = dict(zip(reversed(labels), reversed(present)))
            places = map(rows.column(column.value).place, first_rows.values())
            refuse_look_alikes(column.value, dict(zip(first_rows, places)))


def _groups(rows: ChosenRows, grouping: Node | None, may_be_many: bool) -> list[Group]:
    if grouping is None:
        return [Group("", None, rows.kept)]
    members = rows.groups([grouping])
    if len(members) <= MOST_GROUPS:
        return [
            Group(group_label(grouping.typed, level), colour, part)
            for colour, ((level,), part) in enumerate(members.items())
        ]
    if may_be_many:
        return [Group("", None, part) for part in members.values()]
    raise DataError(
        f"{shorten(grouping.typed)} has {len(members):,} levels, and a plot can tell {MOST_GROUPS} "
        f'apart. Choose some with where=, or group by a condition such as "{grouping.typed} > 10".'
    )


def _numbers(rows: ChosenRows, variable: Node) -> ByRow:
    present, values = rows.numbers(variable)
    return dict(zip(present, values.floats()))


def _positions(rows: ChosenRows, variable: Node) -> tuple[ByRow, list[str]]:
    """Each row's place along the horizontal axis and, for a category, the names of the places."""
    if not rows.is_category(variable):
        return _numbers(rows, variable), []
    present, labels = rows.labels(variable)
    levels = rows.in_order(variable, set(labels))
    if len(levels) > MOST_CATEGORIES:
        raise DataError(
            f"{shorten(variable.typed)} is text with {len(levels):,} different values, too many "
            "for an axis. If they are dates, draw a series with time=."
        )
    place_of = {level: float(place) for place, level in enumerate(levels)}
    return {row: place_of[label] for row, label in zip(present, labels)}, levels


def _taken(values: ByRow, rows: Iterable[int]) -> list[float]:
    return [values[row] for row in rows if row in values]


def _caption(rows: ChosenRows, drawn: int) -> str:
    """What where= and missing values did to the rows."""
    if not drawn:
        raise DataError("There is nothing to draw: every row lacks a value that the plot needs.")
    caption = rows.note() or f"{counted(rows.count, 'row')}."
    if lacking := len(rows.kept) - drawn:
        caption += f" Not drawn, for lack of a value: {lacking:,}."
    return caption


def _histogram(rows: ChosenRows, variable: Node, groups: list[Group], bins: int | None) -> Figure:
    values, levels = _positions(rows, variable)
    samples = [(group, sample) for group in groups if (sample := _taken(values, group.rows))]
    pooled = [value for _, sample in samples for value in sample]
    caption = _caption(rows, len(pooled))
    if levels and bins is not None:
        raise PyregError(f"{quote(variable.typed)} has a bar for each level. Leave out bins=.")
    edges = [place - 0.5 for place in range(len(levels) + 1)] if levels else bin_edges(pooled, bins)
    layers: list[Layer] = []
    for group, sample in samples:
        bars = histogram(sample, edges)
        if group.colour is None and levels:  # levels have no order of size, so bars stand apart
            layers += [Bars([i - 0.4, i + 0.4], [n]) for i, n in enumerate(bars.heights)]
        elif group.colour is None:
            layers.append(bars)
        else:  # bars would hide each other, and counts would hide the shape of a small group
            layers.append(_outline(edges, [100 * n / len(sample) for n in bars.heights], group))
    y_label = "Rows" if groups[0].colour is None else "Percent of the group's rows"
    name = variable.typed
    return Figure(f"Histogram of {name}", name, y_label, layers, caption, levels)


def _outline(edges: Sequence[float], heights: Sequence[float], group: Group) -> Curve:
    x = [end for left_and_right in pairwise(edges) for end in left_and_right]
    y = [height for height in heights for _ in ("left", "right")]
    return Curve([x[0], *x, x[-1]], [0, *y, 0], group.label, group=group.colour)


def _scatter(rows: ChosenRows, up: Node, across: Node, groups: list[Group]) -> Figure:
    y, (x, levels) = _numbers(rows, up), _positions(rows, across)
    layers = []
    for place, group in enumerate(groups):
        drawn = [row for row in group.rows if row in x and row in y]
        # Over a category's name the groups stand side by side, or one would hide the others.
        shift = side_by_side(place, len(groups))[0] if levels else 0
        if drawn:
            xs = [x[row] + shift for row in drawn]
            layers.append(Points(xs, _taken(y, drawn), group.label, group.colour))
    caption = _caption(rows, sum(len(layer.x) for layer in layers))
    title = f"{up.typed} against {across.typed}"
    return Figure(title, across.typed, up.typed, layers, caption, levels)


def _in_time(rows: ChosenRows, options: Options) -> tuple[list[Stamp | None], Calendar | None]:
    """Each row's unit and period, even where the condition leaves it out."""
    units: Sequence[str | None] = [""] * rows.count
    if options.entity:
        units = read_labels(rows.column(options.entity))
    if not options.time:
        return stamps_in_row_order(units), None
    times = rows.column(options.time)
    units = _without_unused_repeats(units, read_labels(times), rows.kept)
    if options.consecutive:
        return stamps_in_time_order(units, times), None
    return stamps_by_time(units, times)


def _without_unused_repeats(
    units: Sequence[str | None], times: Sequence[str | None], kept: Sequence[int]
) -> list[str | None]:
    """Take the unit from each row that where= left out, if its time repeats another's.

    So where= can pick one series from a panel, and a period that it leaves out is still a gap.
    """
    taken = {(units[row], times[row]) for row in kept}
    remaining, is_kept = list(units), set(kept)
    for row, unit_and_time in enumerate(zip(units, times)):
        if row not in is_kept and unit_and_time in taken:
            remaining[row] = None
        taken.add(unit_and_time)
    return remaining


def _series(
    rows: ChosenRows, variables: list[Node], groups: list[Group], options: Options
) -> Figure:
    stamps, calendar = _in_time(rows, options)
    in_order = sorted((stamp, row) for row, stamp in enumerate(stamps) if stamp)
    x = {row: position_of(period, calendar) for (_, period), row in in_order}
    units: dict[str, list[int]] = {}
    for (unit, _), row in in_order:
        units.setdefault(unit, []).append(row)
    if len(variables) > 1 and (len(groups) > 1 or groups[0].colour is not None):
        raise PyregError("Colours can tell either variables or groups apart. Leave out by=.")
    group_of = {row: place for place, group in enumerate(groups) for row in group.rows}
    style = "faint" if len(units) > MOST_GROUPS and groups[0].colour is None else "main"
    layers: list[Layer] = []
    drawn: set[int] = set()
    for place, variable in enumerate(variables):
        y = _numbers(rows, variable)
        line_of = {row: group_of[row] for row in y if row in group_of}
        lines: list[tuple[int, list[int]]] = []
        for whole in units.values():  # a row with no value, or in another group, ends a line
            lines += [(g, list(run)) for g, run in groupby(whole, line_of.get) if g is not None]
        for group, run in sorted(lines):
            label, colour, _ = groups[group]
            if len(variables) > 1:
                label, colour = variable.typed, place
            xs, ys = _taken(x, run), _taken(y, run)
            layers.append(Curve(xs, ys, label, style, colour))
            if len(run) == 1:
                layers.append(Points(xs, ys, group=colour))
            drawn.update(run)
    caption = _caption(rows, len(drawn))
    if options.entity:
        caption += f" Each line follows one {options.entity}."
    name = ", ".join(variable.typed for variable in variables)
    title = f"{name} over time" if options.time else f"{name} in the order of the rows"
    axis = "Period" if options.consecutive else options.time or "Row"
    return Figure(title, axis, name, layers, caption, x_is_date=bool(calendar and calendar.unit))
