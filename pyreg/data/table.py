"""`read_csv` and `example`: a whole file as a mapping of columns."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

from .column import Column
from .labels import are_codes, read_labels
from .numbers import scan
from .reading import open_data
from .source import whole_frame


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

    def __init__(self, column: Column) -> None:
        self.column = column

    @cached_property
    def _values(self) -> list[Any]:
        column = self.column
        labels = read_labels(column)
        levels = {label for label in labels if label}
        if are_codes(levels):
            return read_labels(
                column._replace(style=column.style._replace(missing=column.style.missing - {"NA"}))
            )
        if scan(column).words or any(s[0] == "0" and s[1:2].isdigit() for s in levels):
            return [label and cell.strip() for label, cell in zip(labels, column.cells)]
        return [s and (Spelled(s) if "." in s or "e" in s.lower() else int(s)) for s in labels]

    def __len__(self) -> int:
        return len(self.column.cells)

    def __getitem__(self, row: Any) -> Any:
        return self._values[row]

    def __iter__(self) -> Iterator[Any]:
        return iter(self._values)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and self._values == list(other)

    def __repr__(self) -> str:
        return repr(self._values)


def read_csv(path: str | os.PathLike[str], **options: Any) -> dict[str, Sequence[Any]]:
    """A file as a mapping of name to column. The options are the `ReadOptions`."""
    source = open_data(os.fspath(path), **options)
    frame = whole_frame(source.select(source.names.named()))
    return {name: Values(column) for name, column in frame.items()}


def example(name: str) -> dict[str, Sequence[Any]]:
    """A bundled data set: engel, grunfeld, longley or macrodata."""
    return read_csv(f"example:{name}")
