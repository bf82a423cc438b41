"""`pyreg.nls`: tie a formula's names to columns and parameters, check the start, and minimise."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from decimal import Decimal
from typing import Any

from ...errors import DataError, FormulaError, PyregError, listing, quote, shorten
from ...fitting.model import learn
from ...fitting.on_sums import TooFewRows
from ...fitting.options import options_and_reading
from ...formula.constants import constant
from ...formula.expression import Node, Parser
from ...formula.sample import Sample
from ...formula.terms import Formula, Term, parse_sides
from ...guard_digits import working_digits
from ...numeric.tolerances import DIGITS
from ...tables.reading import open_data
from ...tables.source import Names, UnknownColumn
from .curve import Curve, Parameters, Point, fixed_parts, parameters_in
from .nonlinear_fit import NonlinearFit
from .search import minimise

_NOT_OFFERED = {
    "absorb": "Give each group a parameter of its own, as in d*(firm == 'IBM'), or use ols.",
    "workers": "Leave it out: every step of the search needs all the rows.",
}


def nls(
    formula: str, data: Any, start: Mapping[str, Any] | None = None, **keywords: Any
) -> NonlinearFit:
    """Fit a model that is not linear in its parameters, by least squares.

    The right side is plain arithmetic, and `start` has a first guess for each parameter in it.
    `data` and the other keywords are as for `ols`.

    >>> nls("y ~ a * b^x", {"x": [0, 1, 2], "y": [3, 6, 12]}, start={"a": 1, "b": 1}).coef
    {'a': 3.0, 'b': 2.0}
    """
    options, reading = options_and_reading("nls", keywords, _NOT_OFFERED)
    table, b = open_data(data, **reading), _starting_values({} if start is None else start)
    parsed, f = _parse(formula, list(b), table.names)
    # Every term is a number, so a column of labels is refused, and not coded as dummies.
    model = learn(options.design(parsed, table.names)._replace(categorical=frozenset()), table)
    if model.sums.n <= len(b):
        with model.refusals_by_name():
            raise TooFewRows(model.sums.n, len(b))
    rows = model.passes.all_rows()
    with working_digits(DIGITS):
        first = Point(Curve.on(rows.sample, f, list(b)), b)
        _require_defined(first, rows.sample)
        minimum = minimise(first)
        return NonlinearFit(model, minimum, model.covariance(options))


def _parse(text: str, parameters: Sequence[str], columns: Names) -> tuple[Formula, Node]:
    """The right side f, and a formula whose terms are the parts of f that come from the data."""
    parser = Parser(text, lambda name: name if name in parameters else _column(name, columns))
    y, f = parse_sides(parser)
    if taken := [name for name in parameters if name in columns.names]:
        raise FormulaError(f"{quote(taken[0])} is both a parameter and a column. Rename one.")
    if parameters_in(y, parameters) or all(part.op != "name" for part in y.walk()):
        raise FormulaError(f"The left side, {quote(y.typed)}, must use a column and no parameter.")
    if unused := [name for name in parameters if name not in parameters_in(f, parameters)]:
        raise FormulaError(f"The formula does not use {listing(unused)}. Correct it, or the start.")
    if not parameters:
        raise FormulaError('The model has no parameter. Write one as in "y ~ x^b", with a start.')
    parts = {part.key: part for part in fixed_parts(f, parameters) if constant(part) is None}
    terms = tuple(Term((part,)) for part in parts.values())
    # The column of ones is not used, but with it even y ~ a has a column to read.
    return Formula(" ".join(parser.text.split()), y, terms, has_intercept=True), f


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


def _require_defined(start: Point, sample: Sample) -> None:
    """Name the first column whose length is no float, and the row that is most to blame."""
    columns = {"the model": start.e}
    columns |= {f"the model's derivative in {shorten(j)}": rows for j, rows in start.J.items()}
    for what, values in columns.items():
        if not math.isfinite(math.hypot(*values)):
            sizes = [math.inf if math.isnan(value) else abs(value) for value in values]
            raise DataError(
                f"At the starting values, {what} is undefined or too large for a float in "
                f"{sample.place(sizes.index(max(sizes)))}. Choose another start."
            )
