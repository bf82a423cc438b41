"""Which variable a fit is drawn against, and which variables split its rows into groups."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

from ..errors import PyregError, listing, quote, suggestion
from ..fitting.chosen_rows import grouped
from ..fitting.fit import Fit
from ..formula.design import variable
from ..formula.expression import DATE_PARTS, LAGS, NEED_ORDER, Node
from ..output.figure import MOST_GROUPS
from .drawing import Group, group_label

By = str | Sequence[str] | bool | None
MOST_GROUPS_UNASKED = 6
# Stands for the horizontal axis in a factor, so that the factor can be evaluated anywhere on it.
X = variable("x")._replace(key="the chosen x")


def axes(fit: Fit) -> dict[str, Node]:
    """What a fit can be drawn against: quantities first, then dummies, then whole factors."""
    factors = fit.design.formula.factors
    inputs = [part for factor in factors for part in _inputs_of(factor)]
    inputs.sort(key=lambda part: (part.key in fit.levels, _is_dummy(fit, part)))
    candidates = (*inputs, *factors)
    return {x.typed: x for x in candidates if moving_factors(factors, x) is not None}


def main_axes(fit: Fit) -> list[str]:
    """One name for each variable: x, say, and not x^2 as well."""
    names: dict[frozenset[str], str] = {}
    for name, part in axes(fit).items():
        names.setdefault(frozenset(inner.key for inner in _inputs_of(part)), name)
    return list(names.values())


def chosen_axis(fit: Fit, name: str | None) -> Node:
    choices = axes(fit)
    if name is None:
        return next(iter(choices.values()))
    if x := _called(name, choices):
        return x
    if any(part.typed == name for part in fit.design.formula.nodes):
        raise PyregError(
            f"The fit has no curve in {quote(name)} alone. Choose x among {listing(choices)}."
        )
    raise PyregError(f"The model has no variable {quote(name)}. {suggestion(name, choices)}")


def _called(name: object, choices: Mapping[str, Node]) -> Node | None:
    """C(g) answers to g as well, and letter case counts only where it must."""
    spellings = {x.args[0].typed: x for x in choices.values() if x.op == "C"} | dict(choices)
    folded = {typed.casefold(): x for typed, x in spellings.items()}
    return spellings.get(str(name)) or folded.get(str(name).casefold())


def _inputs_of(part: Node) -> Iterator[Node]:
    """The parts that cannot be computed from other numbers in the same row."""
    is_given = part.op in ("name", "C", *NEED_ORDER, *DATE_PARTS)
    if is_given or any(arg.op == "text" for arg in part.args):
        yield part
    else:
        for arg in part.args:
            yield from _inputs_of(arg)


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
    return moving if all(set(_inputs_of(f)) == {X} for f in moving.values()) else None


def _sources(part: Node) -> Iterator[str]:
    """The keys of what a part is made from. lag(x) can stay fixed while x moves; C(x) cannot."""
    for given in _inputs_of(part):
        yield given.key
        if given.op not in LAGS:
            for arg in given.args:
                yield from _sources(arg)


def _is_dummy(fit: Fit, part: Node) -> bool:
    if part.key in fit.levels or not fit.has_rows:
        return part.key in fit.levels
    return fit.rows.evaluator.values(part).is_dummy()


def chosen_groups(fit: Fit, by: By, moving: Mapping[str, Node]) -> list[Group]:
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
        factor = _called(name, others)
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

    dummies = [factor for factor in others if _is_dummy(fit, factor)]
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
    names = [(f.args[0] if f.op in ("C", "I") else f).typed for f in factors]
    orders = [fit.levels_in_order(f, set(column)) for f, column in zip(factors, labels)]
    return [
        Group(", ".join(map(group_label, names, levels)), colour, rows)
        for colour, (levels, rows) in enumerate(grouped(range(fit.n), labels, orders).items())
    ]
