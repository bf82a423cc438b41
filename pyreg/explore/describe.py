"""Sample statistics of columns as users have them: with text, gaps and any type of number."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import islice
from typing import Any, NamedTuple

from .. import descriptive
from ..errors import DataError, PyregError, counted, require_same_length, shorten
from ..exact import rounded, square_root
from ..numeric.column import Column
from ..output.document import Block, Paragraph, Printable, Table
from ..output.numbers import number
from ..tables.column import RawColumn
from ..tables.labels import labels_with_codes
from ..tables.memory import as_column
from ..tables.misreads import are_dates
from ..tables.numbers import read_numbers, require_numbers, scan
from ..tables.reading import is_file, open_data
from ..tables.source import each_column


def mean(x: Iterable[Any]) -> float:
    """The mean, with missing values left out. Like the others here, it is exact until rounded."""
    [values] = _complete(x)
    return rounded(_mean(values))


def variance(x: Iterable[Any]) -> float:
    """The sample variance, with n − 1 as its divisor."""
    [values] = _complete(x)
    return rounded(_covariance(values, values))


def stdev(x: Iterable[Any]) -> float:
    """The sample standard deviation."""
    [values] = _complete(x)
    return _stdev(values)


def covariance(x: Iterable[Any], y: Iterable[Any]) -> float:
    """The sample covariance, over the rows that have both values."""
    return rounded(_covariance(*_complete(x, y)))


def correlation(x: Iterable[Any], y: Iterable[Any]) -> float:
    """Pearson's r, over the rows that have both values."""
    return descriptive.correlation(*(values.numerators for values in _complete(x, y)))


class Summary(NamedTuple):
    """One column of numbers. What its values do not define is nan."""

    n: int
    missing: int
    mean: float
    stdev: float
    min: float
    median: float
    max: float


class Description(Printable, Mapping[str, Summary]):
    """A `Summary` of each numeric column. `others` says what each remaining column holds."""

    def __init__(self, columns: Mapping[str, RawColumn | DataError]) -> None:
        self._summaries: dict[str, Summary] = {}
        self.others: dict[str, str] = {}
        for name, column in columns.items():
            try:
                if isinstance(column, DataError):
                    raise column
                self._add(column)
            except PyregError as problem:  # one bad column need not hide the rest
                self.others[name] = str(problem)

    def _add(self, column: RawColumn) -> None:
        numbers = scan(column)
        kind = "text" if numbers.words or column.style.is_category else ""
        if kind and not numbers.count and are_dates(column, numbers.words):
            kind = "dates"
        elif numbers.words and not column.style.is_category:
            read_numbers(column)  # refuses numbers in disguise, or mixed with words
        if not kind:
            values = _without(numbers.values, set(numbers.missing))
            self._summaries[column.name] = _summary(values, len(numbers.missing))
            return
        labels = labels_with_codes(column)
        self.others[column.name] = (
            f"{shorten(column.name)} holds {kind}: "
            f"{counted(len(set(labels) - {None}), 'distinct value')}, "
            f"{labels.count(None):,} missing."
        )

    def __getitem__(self, name: str) -> Summary:
        return self._summaries[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._summaries)

    def __len__(self) -> int:
        return len(self._summaries)

    def to_dict(self) -> dict[str, Any]:
        return {name: summary._asdict() for name, summary in self.items()} | self.others

    def blocks(self) -> list[Block]:
        header = ["", "n", "Missing", "Mean", "Std. dev.", "Min", "Median", "Max"]
        rows = [
            [name, f"{s.n:,}", f"{s.missing:,}", *map(number, s[2:])] for name, s in self.items()
        ]
        return [*([Table(header, rows)] if rows else []), *map(Paragraph, self.others.values())]


def describe(data: Any, columns: Sequence[str] | None = None, **reading: Any) -> Description:
    """Count, mean, standard deviation and range of each column of a table, or of one column."""
    if isinstance(data, Iterator) and not hasattr(data, "description") and not is_file(data):
        data = list(data)
    if _is_one_column(data):
        name = _name(data, "x")
        data, columns = {name: data}, None
    source = open_data(data, **reading)
    wanted = [columns] if isinstance(columns, str) else list(columns or ())
    return Description(
        each_column(source, map(source.names.resolve, wanted) if wanted else source.names.named())
    )


def _name(values: Any, default: str) -> str:
    """That of a pandas or polars series, or of a column that `read_csv` gave."""
    return str(getattr(getattr(values, "column", values), "name", None) or default)


def _is_one_column(data: Any) -> bool:
    if hasattr(data, "shape"):
        return len(data.shape) == 1 and not getattr(data.dtype, "names", None)
    if not isinstance(data, Sequence) or isinstance(data, str | bytes):
        return False
    return not any(hasattr(row, "keys") or hasattr(row, "_fields") for row in islice(data, 1))


def _complete(*variables: Iterable[Any]) -> list[Column]:
    """The variables as exact numbers, without the rows in which any is missing."""
    columns = [as_column(_name(values, name), values) for values, name in zip(variables, "xy")]
    require_same_length("The two variables", *(column.cells for column in columns))
    readings = list(map(require_numbers, columns))
    gaps = {row for numbers in readings for row in numbers.missing}
    return [_without(numbers.values, gaps) for numbers in readings]


def _without(values: Column, gaps: set[int]) -> Column:
    return values.take(row for row in range(len(values)) if row not in gaps) if gaps else values


# The core's formulas run on the integer numerators, and the common denominator is put back after.
def _mean(x: Column) -> Fraction:
    return Fraction(descriptive.mean(x.numerators), x.denominator)


def _covariance(x: Column, y: Column) -> Fraction:
    return Fraction(
        descriptive.covariance(x.numerators, y.numerators), x.denominator * y.denominator
    )


def _stdev(x: Column) -> float:
    return rounded(square_root(_covariance(x, x)))


def _summary(x: Column, missing: int) -> Summary:
    if not x:
        return Summary(0, missing, *[math.nan] * 5)
    ordered = sorted(x.numerators)
    middle = descriptive.quantile(ordered, Fraction(1, 2))
    low, median, high = (
        rounded(Fraction(v, x.denominator)) for v in (ordered[0], middle, ordered[-1])
    )
    spread = _stdev(x) if len(x) > 1 else math.nan
    return Summary(len(x), missing, rounded(_mean(x)), spread, low, median, high)
