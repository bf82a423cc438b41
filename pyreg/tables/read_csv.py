"""`read_csv` and `example`: a whole file as a mapping of columns."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import IO, Any

from ..errors import DataError
from .cells import TRUTH_VALUES, RawColumn, Style, spelled
from .labels import read_labels
from .numbers import ComputedCells, scan
from .reading import is_file, open_data
from .source import each_column


class Spelled(float):
    """A float that remembers its text, so that a fit can use the decimal that was written."""

    __slots__ = ("text",)
    text: str


class Values(Sequence[Any]):
    """A column as a user sees it: numbers or labels, with None where a value is missing."""

    def __init__(self, column: RawColumn | DataError) -> None:
        self._column = column.for_many_fits() if isinstance(column, RawColumn) else column

    @property
    def column(self) -> RawColumn:
        """The cells as they were written. A repeated name is refused only here, when it is used."""
        if isinstance(self._column, DataError):
            raise self._column
        return self._column

    @cached_property
    def _values(self) -> list[Any]:
        column, style = self.column, self.column.style
        try:
            numbers = scan(column)
        except DataError:  # such as digits too many to be a number; they stay as they are
            numbers = None
        if not style.file or isinstance(column.cells, ComputedCells):  # values already, not text
            gaps = set(numbers.missing if numbers else ())
            return [None if row in gaps else cell for row, cell in enumerate(column.cells)]
        texts = list(map(str.strip, column.cells))
        has_identifiers = re.search(r"\n0\d", "\n" + "\n".join(texts))  # such as 007
        if numbers is None or numbers.words or has_identifiers:
            labels = read_labels(column)
            return [None if label is None else text for label, text in zip(labels, texts)]
        for row in numbers.missing:
            texts[row] = "0"
        values: list[Any]
        if style.is_logical:
            values = [bool(TRUTH_VALUES.get(text)) for text in texts]
        else:
            values = _as_numbers(texts, style)
        for row in numbers.missing:
            values[row] = None
        return values

    def __len__(self) -> int:
        return len(self.column.cells)

    def __getitem__(self, row: Any) -> Any:
        return self._values[row]

    def __iter__(self) -> Iterator[Any]:
        return iter(self._values)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and self._values == list(other)

    def __repr__(self) -> str:
        if isinstance(self._column, DataError):
            return repr(self._column)
        if len(self) <= 10:
            return repr(self._values)
        return f"[{', '.join(map(repr, self._values[:5]))}, ... {len(self):,} in all]"


def _as_numbers(texts: list[str], style: Style) -> list[Any]:
    """Ints, unless some number is written with a decimal mark or an exponent."""
    joined = "\n".join(texts)
    is_whole = not any(mark in joined for mark in style.decimal + "eE．，")
    if re.search(rf"[^-+0-9eE\n{style.decimal}]", joined):  # such as thousands separators
        parts = filter(None, (spelled(text, style) for text in texts))
        texts = [f"{digits}e{exponent}" if exponent else str(digits) for digits, exponent in parts]
    else:
        texts = joined.replace(style.decimal, ".").split()
    if is_whole:
        return list(map(int, texts))
    values = list(map(Spelled, texts))
    for value, text in zip(values, texts):
        value.text = text
    return values


def read_csv(path: str | os.PathLike[str] | IO[Any], **options: Any) -> dict[str, Sequence[Any]]:
    """Read a CSV, Excel, Stata or R file, as a mapping from each column's name to its values."""
    if not is_file(path):
        raise DataError(f"read_csv takes a path or an open file, not a {type(path).__name__}.")
    source = open_data(path, **options)
    found = each_column(source, filter(None, source.names.names))
    return {name: Values(column) for name, column in found.items()}


def example(name: str) -> dict[str, Sequence[Any]]:
    """A bundled data set: anes96, engel, grunfeld, longley or macrodata."""
    return read_csv(f"example:{name}")
