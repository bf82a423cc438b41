"""The picture of a fit: y against one variable, with the fitted curve and its two bands.

Each column of X is a part that depends on the chosen x, times a part that does not. Putting the
second at its mean gives a row a(x), at which the curve is a'b and its variance a'Va. A point is
the curve at its own x, plus its residual: the data themselves if x is the only variable, and
otherwise the partial residuals.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import reduce
from operator import mul, sub
from typing import TypeAlias

from ..errors import DataError, PyregError, listing, quote, require_level, suggestion
from ..exact import rounded
from ..formula.coding import Regressor
from ..formula.design import variable
from ..formula.evaluation import Evaluator
from ..formula.expression import DATE_PARTS, LAGS, NEED_ORDER, Node
from ..matrix import dot
from ..models.linear_fit import LinearFit
from ..numeric.column import Column
from ..numeric.kernels import combination
from ..numeric.products import ONE, RESPONSE, Key
from ..output.figure import Band, Curve, Figure, Layer, Points
from ..output.numbers import percent
from ..tables.column import RawColumn
from ..tables.labels import level_order

Values: TypeAlias = Mapping[str, Column | list[str]]  # by factor: its numbers, or its labels
_NO_AXIS = "This model has no variable that can move while the rest is held fixed."
_STEPS = 80
_X = variable("x")._replace(key="the chosen x")


def axes(fit: LinearFit) -> dict[str, Node]:
    """What a fit can be drawn against: its variables, numbers first, then its other factors."""
    factors, levels = fit.design.formula.factors, fit.levels
    inputs = [part for factor in factors for part in _inputs(factor)]
    inputs.sort(key=lambda part: part.key in levels)
    return {part.typed: part for part in (*inputs, *factors) if _moving(factors, part) is not None}


def main_axes(fit: LinearFit) -> list[str]:
    """One name for each variable: x, say, and not x^2 as well."""
    names: dict[frozenset[str], str] = {}
    for name, part in axes(fit).items():
        names.setdefault(frozenset(inner.key for inner in _inputs(part)), name)
    return list(names.values())


def fitted_curve(fit: LinearFit, name: str | None, level: float) -> Figure:
    if name is None and not axes(fit):
        return _y_against_fitted(fit)
    x, sample = _chosen(fit, name), fit.sample
    factors, used = fit.design.formula.factors, fit.rows
    moving = _moving(factors, x) or {}
    observed = {f.key: used.categories.get(f.key) or used.evaluator.values(f) for f in factors}
    names = sorted(fit.levels.get(x.key, ()), key=level_order)
    on_grid: Values
    if names:
        place = {label: float(i) for i, label in enumerate(names)}
        xs = [place[label] for label in used.categories[x.key]]
        grid, on_grid = list(place.values()), {x.key: names}
    else:
        xs = used.evaluator.values(x).floats()
        grid, on_grid = _grid(xs, moving)
    means = [_mean_of_rest(fit, column, moving, observed) for column in fit.regressors]
    parts = [_product(column, moving, on_grid, len(grid)) for column in fit.regressors]
    rows = [[part[i] * mean for part, mean in zip(parts, means)] for i in range(len(grid))]
    centre = [_mean(fit, column.key) for column in fit.regressors]
    mean_effect = _mean(fit, RESPONSE) - dot(centre, fit.inference.b) if fit.design.absorb else 0
    curve = [mean_effect + dot(row, fit.inference.b) for row in rows]
    bands, caption = _bands(fit, rows, centre, curve, level)

    y, y_label = sample.y, fit.response
    if len(moving) < len(factors) or fit.design.absorb:
        parts = [_product(column, moving, observed, fit.n) for column in fit.regressors]
        y = combination(parts, list(map(mul, fit.inference.b, means))) + fit.per_row.residuals
        y, y_label = y + Column.constant(mean_effect, fit.n), f"{y_label}, adjusted"
        caption = (
            "The rest of the model is held at its average, and each point is the fitted value "
            f"there plus its row's residual. {caption}"
        )
    # Each category has a short, level stretch of its own.
    stretches = [([at - 0.3, at + 0.3], [i, i]) for i, at in enumerate(grid) if names]
    stretches = stretches or [(grid, list(range(len(grid))))]
    layers: list[Layer] = [
        Band(at, [ends[i][0] for i in picks], [ends[i][1] for i in picks], label, style)
        for label, style, ends in bands
        for at, picks in stretches
    ]
    layers.append(Points(xs, y.floats()))
    layers += [Curve(at, [rounded(curve[i]) for i in picks], "Fit") for at, picks in stretches]
    return Figure(f"{fit.response} against {x.typed}", x.typed, y_label, layers, caption, names)


def _y_against_fitted(fit: LinearFit) -> Figure:
    fitted, y = fit.per_row.fitted.floats(), fit.sample.y.floats()
    ends, name = [min(y), max(y)], fit.response
    layers: list[Layer] = [Points(fitted, y), Curve(ends, ends, "A perfect fit", "guide")]
    return Figure(f"{name} against its fitted values", f"Fitted {name}", name, layers, _NO_AXIS)


def _bands(
    fit: LinearFit,
    rows: list[list[Fraction]],
    centre: list[Fraction],
    curve: list[Fraction],
    level: float,
) -> tuple[list[tuple[str, str, list[tuple[float, float]]]], str]:
    """The label, style and intervals of each band that the fit defines, and how to read them."""
    require_level(level)
    covariance, own_error = fit.covariance, fit.regression.variation.error_variance
    if fit.is_exact:
        return [], "The fit is exact, so there are no bands."
    subject, of_mean_effect = "the mean", Fraction(0)
    if fit.design.absorb:  # the curve passes through the means, and only turns about them
        rows = [list(map(sub, row, centre)) for row in rows]
        if covariance.is_classical:
            of_mean_effect = own_error / fit.regression.products.total_weight
        else:
            subject = "the change from the average"
    variances = [of_mean_effect + fit.inference.variance(row) for row in rows]

    def ends(extra: Fraction) -> list[tuple[float, float]]:
        return fit.inference.intervals(curve, [v + extra for v in variances], level)

    bands = [(f"{percent(level)} for {subject}", "main", ends(Fraction(0)))]
    caption = f"The blue band is a confidence interval for {subject} at each point. "
    if fit.design.weights or not covariance.is_classical:
        reason = "weights" if fit.design.weights else "robust standard errors"
        return bands, caption + f"With {reason}, there is no one band for a new observation."
    bands.insert(0, (f"{percent(level)} for a new observation", "faint", ends(own_error)))
    return bands, caption + "The grey one is a prediction interval, for one new observation."


def _chosen(fit: LinearFit, name: str | None) -> Node:
    choices = axes(fit)
    if not choices:
        raise PyregError(f"{_NO_AXIS} Leave out x.")
    if name is None:
        return next(iter(choices.values()))
    spellings = {x.args[0].typed: x for x in choices.values() if x.op == "C"} | choices
    folded = {typed.casefold(): x for typed, x in spellings.items()}
    if x := spellings.get(str(name)) or folded.get(str(name).casefold()):
        return x
    if any(part.typed == name for part in fit.design.formula.nodes()):
        raise PyregError(
            f"The fit has no curve in {quote(name)} alone. Choose x among {listing(choices)}."
        )
    raise PyregError(f"The model has no variable {quote(name)}. {suggestion(name, choices)}")


def _inputs(part: Node) -> Iterator[Node]:
    """The parts that cannot be computed from other numbers in the same row."""
    is_given = part.op in ("name", "C", *NEED_ORDER, *DATE_PARTS)
    if is_given or any(arg.op == "text" for arg in part.args):
        yield part
    else:
        for arg in part.args:
            yield from _inputs(arg)


def _moving(factors: Sequence[Node], x: Node) -> dict[str, Node] | None:
    """The factors that move with x, each as a function of it; None if one is no such function."""

    def in_terms_of_x(part: Node) -> Node:
        return _X if part.key == x.key else part._replace(args=tuple(map(in_terms_of_x, part.args)))

    sources = set(_sources(x))
    moving = {f.key: in_terms_of_x(f) for f in factors if not sources.isdisjoint(_sources(f))}
    return moving if all(set(_inputs(f)) == {_X} for f in moving.values()) else None


def _sources(part: Node) -> Iterator[str]:
    """Another period's value can stay fixed while a variable moves; a category of it cannot."""
    for given in _inputs(part):
        yield given.key
        if given.op not in LAGS:
            yield from (key for arg in given.args for key in _sources(arg))


def _grid(xs: list[float], moving: dict[str, Node]) -> tuple[list[float], Values]:
    """Points along x, and each moving factor at them. Some are data, to follow a sharp bend."""
    seen = sorted(set(xs))
    own = {*seen[:: len(seen) // 20 + 1], seen[-1]}
    low, high = Fraction(seen[0]), Fraction(seen[-1])
    even = {float(low + (high - low) * i / _STEPS) for i in range(_STEPS)}

    def along(grid: list[float]) -> tuple[list[float], Values]:
        rows = Evaluator({"x": RawColumn.of("x", grid)})
        return grid, {key: rows.values(factor) for key, factor in moving.items()}

    with suppress(DataError):  # a term such as 1/x can be undefined between the data
        return along(sorted(own | even))
    return along(sorted(own))


def _product(column: Regressor, keys: Iterable[str], values: Values, length: int) -> Column:
    """The part of a column of X that comes from these factors."""
    parts = [
        part.as_exact()
        if isinstance(part := values[key], Column)
        else Column([int(label == column.levels[key]) for label in part])
        for key in column.term.key.intersection(keys)
    ]
    return reduce(mul, parts) if parts else Column.constant(1, length)


def _mean(fit: LinearFit, key: Key) -> Fraction:
    sums = fit.regression.products.raw
    return sums[ONE, key] / sums[ONE, ONE]


def _mean_of_rest(
    fit: LinearFit, column: Regressor, moving: Iterable[str], values: Values
) -> Fraction:
    rest, weights = column.term.key.difference(moving), fit.sample.weights
    if rest == column.term.key:
        return _mean(fit, column.key)
    part = _product(column, rest, values, fit.n)
    total: Fraction = (part * weights if weights else part).total()
    return total / fit.regression.products.total_weight
