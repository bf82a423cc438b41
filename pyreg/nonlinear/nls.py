"""`pyreg.nls`: tie a formula's names to columns and parameters, check the start, and minimise."""

from __future__ import annotations

import math
from collections.abc import Mapping
from decimal import Decimal
from typing import Any

from ..errors import DataError, FormulaError, PyregError, counted, listing, quote, shorten
from ..formula.design import Design
from ..formula.expression import Parser
from ..formula.rows import usable_rows
from ..formula.terms import Formula, Term, parse_sides
from ..guard_digits import working_digits
from ..models.options import Options, require_known
from ..tables.names import Names, UnknownColumn
from ..tables.reading import open_data
from ..tables.source import whole_frame
from .curve import Curve, Parameters, fixed_parts, parameters_in
from .dual import ONES, Array, apply
from .fit import NonlinearFit, left_out
from .marquardt import DIGITS, Point
from .minimum import minimise


def nls(
    formula: str,
    data: Any,
    start: Mapping[str, Any] | None = None,
    *,
    weights: str | None = None,
    **reading: Any,
) -> NonlinearFit:
    """Fit a model that is not linear in its parameters, by least squares.

    The right side is plain arithmetic, and `start` has a first guess for each parameter in it.
    `data`, `weights` and further keywords are as for `ols`.

    >>> nls("y ~ a * b^x", {"x": [0, 1, 2], "y": [3, 6, 12]}, start={"a": 1, "b": 1}).coef
    {'a': 3.0, 'b': 2.0}
    """
    if others := [f"{name}=" for name in reading if name in Options._fields]:
        raise PyregError(
            f"nls takes weights= and gives classical standard errors. Leave out {listing(others)}, "
            "or make the model linear and use ols."
        )
    require_known(reading, ["start", "weights"])
    source, b = open_data(data, **reading), _starting_values({} if start is None else start)
    parser = Parser(formula, lambda name: name if name in b else _column(name, source.names))
    y, f = parse_sides(parser)
    names = list(b)
    if taken := [name for name in names if name in source.names.names]:
        raise FormulaError(f"{quote(taken[0])} is both a parameter and a column. Rename one.")
    if parameters_in(y, names) or all(part.op != "name" for part in y.walk()):
        raise FormulaError(f"The left side, {quote(y.typed)}, must use a column and no parameter.")
    if unused := [name for name in names if name not in parameters_in(f, names)]:
        raise FormulaError(f"The formula does not use {listing(unused)}. Correct it, or the start.")
    if not names:
        raise FormulaError('The model has no parameter. Write one as in "y ~ x^b", with a start.')
    parts = list(fixed_parts(f, names))
    model = Formula(" ".join(parser.text.split()), y, tuple(Term((p,)) for p in parts), False)
    weights = None if weights is None else source.names.resolve(weights)
    design = Design(model, weights, categorical=frozenset())
    used = usable_rows(design, whole_frame(source.select(design.columns)))
    rows = used.evaluator
    if len(rows.kept) <= len(b):
        raise DataError(
            f"Too few rows: {len(rows.kept)} can be used, and {counted(len(b), 'parameter')} would "
            f"need {len(b) + 1}. Add rows or drop parameters. {left_out(rows)}".strip()
        )
    roots = apply("sqrt", Array(used.sample.weights.floats())) if used.sample.weights else ONES
    curve = Curve(y.bare(), f, names, {part.key: rows.values(part) for part in (y, *parts)}, roots)
    with working_digits(DIGITS):
        first = Point(curve, b)
        if not first.ss.is_finite():
            what, row = _undefined(first)
            raise DataError(
                f"At the starting values, {what} is undefined or too large for a float in "
                f"{rows.frame[design.columns[0]].place(rows.kept[row])}. Choose another start."
            )
        return NonlinearFit(design, rows, minimise(first))


def _starting_values(start: Mapping[str, Any]) -> Parameters:
    if not hasattr(start, "items"):
        raise PyregError('start= maps each parameter to a first guess, as in {"b1": 1, "b2": 0.5}.')
    b = {}
    for name, value in start.items():
        try:
            guess = float(value)
        except (TypeError, ValueError, OverflowError):
            guess = math.nan
        if not math.isfinite(guess):
            raise PyregError(f"The start of {quote(name)} must be a number, not {quote(value)}.")
        b[name] = Decimal.from_float(guess)
    return b


def _column(name: str, columns: Names) -> str:
    try:
        return columns.resolve(name)
    except UnknownColumn as problem:
        raise UnknownColumn(
            f"{problem} If {quote(name)} is a parameter, give it a starting value."
        ) from None


def _undefined(point: Point) -> tuple[str, int]:
    """The first column whose length is no float, and the row to blame."""
    columns = {"the model": point.e}
    columns |= {f"the model's derivative in {shorten(j)}": rows for j, rows in point.J.items()}
    what = next(what for what, rows in columns.items() if not math.isfinite(math.hypot(*rows)))
    sizes = [math.inf if math.isnan(value) else abs(value) for value in columns[what]]
    return what, sizes.index(max(sizes))
