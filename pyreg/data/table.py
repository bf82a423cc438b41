"""`read_csv` and `example`: a whole file as a mapping of columns."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import IO, Any

from ..errors import DataError
from .column import Column
from .labels import labels_with_codes
from .numbers import scan
from .reading import is_file, open_data
from .source import each_column


class Spelled(float):
    """A float that remembers its text, so that a fit can use the decimal that was written."""

    text: str

    def __new__(cls, text: str) -> Spelled:
        number = super().__new__(cls, text)
        number.text = text
        return number

    def __reduce__(self) -> tuple[type[Spelled], tuple[str]]:
        return Spelled, (self.text,)


class Values(Sequence[Any]):
    """A column of a file: ints, floats or strings, with None where a value is missing."""

    def __init__(self, column: Column | DataError) -> None:
        self._column = column

    @property
    def column(self) -> Column:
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
        if (
            numbers is None
            or numbers.words
            or any(t[:1] == "0" and t[1:2].isdigit() for t in texts)
        ):
            return [label and text for label, text in zip(labels_with_codes(column), texts)]
        joined = "\n".join(texts).replace("−", "-")
        if style.thousands:
            joined = joined.replace(style.thousands, "").replace("\u00a0", "").replace("\u202f", "")
        joined, gaps = joined.replace(style.decimal, "."), set(numbers.missing)
        texts = joined.split("\n")[: len(texts)]
        present = "".join(text for row, text in enumerate(texts) if row not in gaps)
        kind = Spelled if any(mark in present for mark in ".eE") else int
        return [None if row in gaps else kind(text) for row, text in enumerate(texts)]

    def __len__(self) -> int:
        return len(self.column.cells)

    def __getitem__(self, row: Any) -> Any:
        return self._values[row]

    def __iter__(self) -> Iterator[Any]:
        return iter(self._values)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and self._values == list(other)

    def __repr__(self) -> str:
        return repr(self._column if isinstance(self._column, DataError) else self._values)


def read_csv(path: str | os.PathLike[str] | IO[Any], **options: Any) -> dict[str, Sequence[Any]]:
    """A file as a mapping of name to column. The options are the `ReadOptions`."""
    if not is_file(path):
        raise DataError(f"read_csv takes a path or an open file, not a {type(path).__name__}.")
    source = open_data(path, **options)
    found = each_column(source, filter(None, source.names.names))
    return {name: Values(column) for name, column in found.items()}


def example(name: str) -> dict[str, Sequence[Any]]:
    """A bundled data set: engel, grunfeld, longley or macrodata."""
    return read_csv(f"example:{name}")
