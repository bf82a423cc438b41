"""`read_csv` and `example`: a whole file as a mapping of columns."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import IO, Any

from ..errors import DataError
from .column import RawColumn
from .labels import labels_with_codes
from .numbers import scan
from .reading import is_file, open_data
from .source import each_column


class Spelled(float):
    """A float that remembers its text, so that a fit can use the decimal that was written."""

    __slots__ = ("text",)
    text: str


class Values(Sequence[Any]):
    """A column of a file: ints, floats or strings, with None where a value is missing."""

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
        except DataError:  # too long to be numbers, so they stay text
            numbers = None
        texts = list(map(str.strip, column.cells))
        joined = "\n" + "\n".join(texts)
        if numbers is None or numbers.words or re.search(r"\n0\d", joined):  # 007 is an identifier
            return [label and text for label, text in zip(labels_with_codes(column), texts)]
        for row in numbers.missing:
            texts[row] = "0"
        joined = "\n".join(texts).replace("−", "-")
        for mark in style.thousands and style.thousands + "\u00a0\u202f":
            joined = joined.replace(mark, "")
        texts = joined.replace(style.decimal, ".").split()
        is_whole = not any(mark in joined for mark in style.decimal + "eE")
        values: list[Any] = list(map(int if is_whole else Spelled, texts))
        for value, text in () if is_whole else zip(values, texts):
            value.text = text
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


def read_csv(path: str | os.PathLike[str] | IO[Any], **options: Any) -> dict[str, Sequence[Any]]:
    """A file as a mapping of name to column. The options are the `ReadOptions`."""
    if not is_file(path):
        raise DataError(f"read_csv takes a path or an open file, not a {type(path).__name__}.")
    source = open_data(path, **options)
    found = each_column(source, filter(None, source.names.names))
    return {name: Values(column) for name, column in found.items()}


def example(name: str) -> dict[str, Sequence[Any]]:
    """A bundled data set: anes96, engel, grunfeld, longley or macrodata."""
    return read_csv(f"example:{name}")
