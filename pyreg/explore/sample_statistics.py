"""Sample statistics of columns as users have them: with text, gaps and any type of number."""

from __future__ import annotations

from collections.abc import Iterable
from fractions import Fraction
from typing import Any

from .. import descriptive
from ..errors import require_same_index, require_same_length
from ..exact import rounded, square_root
from ..numeric.column import Column
from ..tables.memory import as_column
from ..tables.numbers import require_numbers


def mean(x: Iterable[Any]) -> float:
    """The mean, with missing values left out. Like the others here, it is exact until rounded."""
    [values] = _complete_rows(x)
    return rounded(values.mean())


def variance(x: Iterable[Any]) -> float:
    """The sample variance, with n − 1 as its divisor."""
    [values] = _complete_rows(x)
    return rounded(covariance_of(values, values))


def stdev(x: Iterable[Any]) -> float:
    """The sample standard deviation."""
    [values] = _complete_rows(x)
    return stdev_of(values)


def covariance(x: Iterable[Any], y: Iterable[Any]) -> float:
    """The sample covariance, over the rows that have both values."""
    return rounded(covariance_of(*_complete_rows(x, y)))


def correlation(x: Iterable[Any], y: Iterable[Any]) -> float:
    """Pearson's r, over the rows that have both values."""
    return descriptive.correlation(*(values.numerators for values in _complete_rows(x, y))).r


# The chapter's formula runs on the integer numerators, and the denominator is put back after.
def covariance_of(x: Column, y: Column) -> Fraction:
    of_numerators = descriptive.covariance(x.numerators, y.numerators)
    return Fraction(of_numerators, x.denominator * y.denominator)


def stdev_of(x: Column) -> float:
    return rounded(square_root(covariance_of(x, x)))


def name_of(values: Any, default: str) -> str:
    """That of a pandas or polars series, or of a column that `read_csv` gave."""
    return str(getattr(getattr(values, "column", values), "name", None) or default)


def _complete_rows(*variables: Iterable[Any]) -> list[Column]:
    """The variables as exact numbers, without the rows in which any is missing."""
    columns = [as_column(name_of(values, name), values) for values, name in zip(variables, "xy")]
    require_same_length("The two variables", *(column.cells for column in columns))
    require_same_index(*variables)
    readings = list(map(require_numbers, columns))
    gaps = {row for numbers in readings for row in numbers.missing}
    if not gaps:
        return [numbers.values for numbers in readings]
    kept = [row for row in range(len(columns[0].cells)) if row not in gaps]
    return [numbers.values.take(kept) for numbers in readings]
