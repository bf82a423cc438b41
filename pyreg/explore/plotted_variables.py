"""Which variable a fit is drawn against, and which variables split its rows into groups."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from ..errors import PyregError, listing, quote, suggestion
from ..fitting.fit import Fit
from ..formula.design import variable
from ..formula.expression import DATE_PARTS, LAGS, NEED_ORDER, Node
from ..output.figure import MOST_GROUPS, Band
from .chosen_rows import sorted_groups

MOST_GROUPS_UNASKED = 6
# Stands for the horizontal axis in a factor, so that the factor can be evaluated anywhere on it.
X = variable("x")._replace(key="the chosen x")


def axes(fit: Fit) -> dict[str, Node]:
    """What a fit can be drawn against: quantities first, then dummies, then whole factors."""
    factors = fit.design.formula.factors
    inputs = [part for factor in factors for part in inputs_of(factor)]
    inputs.sort(key=lambda part: (part.key in fit.levels, is_dummy(fit, part)))
    candidates = (*inputs, *factors)
    return {x.typed: x for x in candidates if moving_factors(factors, x) is not None}


def main_axes(fit: Fit) -> list[str]:
    """One name for each variable: x, say, and not x^2 as well."""
    names: dict[frozenset[str], str] = {}
    for name, part in axes(fit).items():
        names.setdefault(frozenset(inner.key for inner in inputs_of(part)), name)
    return list(names.values())


def chosen_axis(fit: Fit, name: str | None) -> Node:
    choices = axes(fit)
    if name is None:
        return next(iter(choices.values()))
    if x := called(name, choices):
        return x
    if any(part.typed == name for part in fit.design.formula.nodes()):
        raise PyregError(
            f"The fit has no curve in {quote(name)} alone. Choose x among {listing(choices)}."
        )
    raise PyregError(f"The model has no variable {quote(name)}. {suggestion(name, choices)}")


def called(name: object, choices: Mapping[str, Node]) -> Node | None:
    """C(g) answers to g as well, and letter case counts only where it must."""
    spellings = {x.args[0].typed: x for x in choices.values() if x.op == "C"} | dict(choices)
    folded = {typed.casefold(): x for typed, x in spellings.items()}
    return spellings.get(str(name)) or folded.get(str(name).casefold())


def inputs_of(part: Node) -> Iterator[Node]:
    """The parts that cannot be computed from other numbers in the same row."""
    is_given = part.op in ("name", "C", *NEED_ORDER, *DATE_PARTS)
    if is_given or any(arg.op == "text" for arg in part.args):
        yield part
    else:
        for arg in part.args:
            yield from inputs_of(arg)


def moving_factors(factors: Sequence[Node], x: Node) -> dict[str, Node] | None:
    """The factors that move when x does, by key, each rewritten as a function of `X`.

    None if one of them depends on something else as well, as I(x/z) does.
    """

    def in_terms_of_x(part: Node) -> Node:
        if part.key == x.key:
            return X
        return part._replace(args=tuple(map(in_terms_of_x, part.args)))

    tied_to_x = set(_sources(x))
    moving = {f.key: in_terms_of_x(f) for f in factors if not tied_to_x.isdisjoint(_sources(f))}
    return moving if all(set(inputs_of(f)) == {X} for f in moving.values()) else None


def _sources(part: Node) -> Iterator[str]:
    """The keys of what a part is made from. lag(x) can stay fixed while x moves; C(x) cannot."""
    for given in inputs_of(part):
        yield given.key
        if given.op not in LAGS:
            for arg in given.args:
                yield from _sources(arg)


def is_dummy(fit: Fit, part: Node) -> bool:
    if part.key in fit.levels or not fit.has_rows:
        return part.key in fit.levels
    values = fit.rows.evaluator.values(part)
    return set(values.numerators) <= {0, values.denominator}


def chosen_groups(
    fit: Fit, by: str | Sequence[str] | bool | None, moving: Mapping[str, Node]
) -> list[Group]:
    """With by=None, the model's own dummies decide. With by=False, all rows are one group.

    A group's rows are positions in the fit's sample.
    """
    others = {f.typed: f for f in fit.design.formula.factors if f.key not in moving}
    if by is None or by is True:
        return _groups(fit, _dummies_to_show(fit, list(others.values()), moving))
    if by is False:
        return _groups(fit, [])
    factors = []
    for name in by if isinstance(by, list | tuple) else [by]:
        factor = called(name, others)
        if factor is None:
            raise PyregError(
                f"A line for each {quote(name)} needs it in the model, beside the variable on the "
                "axis. Add it to the formula, or draw a scatter of the data."
            )
        factors.append(factor)
    groups = _groups(fit, factors)
    if len(groups) > MOST_GROUPS:
        raise PyregError(
            f"That makes {len(groups):,} groups, and a plot can tell {MOST_GROUPS} apart. "
            "Group by something with fewer levels."
        )
    return groups


def _dummies_to_show(fit: Fit, others: list[Node], moving: Mapping[str, Node]) -> list[Node]:
    """The first dummy or category that changes the slope, or else the first of all.

    Those that it is crossed with come too, for as long as the groups stay few.
    """
    terms = [term.key for term in fit.design.formula.terms]

    def is_crossed(factor: Node, keys: Sequence[str]) -> bool:
        return any(factor.key in term and not term.isdisjoint(keys) for term in terms)

    dummies = [factor for factor in others if is_dummy(fit, factor)]
    dummies.sort(key=lambda factor: not is_crossed(factor, list(moving)))
    shown: list[Node] = []
    for factor in dummies:
        if shown and not is_crossed(factor, [f.key for f in shown]):
            continue
        if 1 < len(_groups(fit, [*shown, factor])) <= MOST_GROUPS_UNASKED:
            shown.append(factor)
    return shown


def _groups(fit: Fit, factors: list[Node]) -> list[Group]:
    if not factors:
        return [Group("", None, range(fit.n))]
    evaluator, categories = fit.rows.evaluator, fit.rows.categories
    labels = [categories.get(f.key) or evaluator.labels(f) for f in factors]
    members: dict[tuple[str, ...], list[int]] = {}
    for row, levels in enumerate(zip(*labels)):
        members.setdefault(levels, []).append(row)
    names = [(f.args[0] if f.op in ("C", "I") else f).typed for f in factors]
    orders = [fit.levels_in_order(f, set(column)) for f, column in zip(factors, labels)]
    return [
        Group(", ".join(map(group_label, names, levels)), colour, members[levels])
        for colour, levels in enumerate(sorted_groups(members, orders))
    ]


class Group(NamedTuple):
    """A plot without groups has one, with no label and no colour of its own."""

    label: str  # for the legend
    colour: int | None
    rows: Sequence[int]

    def band(
        self,
        x: Sequence[float],
        low: Sequence[float],
        high: Sequence[float],
        label: str,
        style: str = "main",
    ) -> Band:
        """Among several groups it is faint, and only the group's curve is in the legend."""
        if self.colour is None:
            return Band(x, low, high, label, style)
        return Band(x, low, high, style="faint", group=self.colour)


def group_label(name: str, level: str) -> str:
    """A word such as "north" explains itself in a legend, but a number or a "yes" does not."""
    if level in ("0", "1") and any(sign in name for sign in "<>="):
        return name if level == "1" else f"not {name}"
    explains_itself = level[:1].isalpha() and level.lower() not in ("yes", "no", "true", "false")
    return level if explains_itself else f"{name} = {level}"


def side_by_side(place: int, count: int) -> tuple[float, float]:
    """The shift and half-width of one group's share of the room above a category's name."""
    half_width = 0.3 / count
    return (2 * place + 1 - count) * half_width, half_width
