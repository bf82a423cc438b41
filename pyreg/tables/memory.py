"""Data held in memory: mappings of columns, rows, database cursors and data frames."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Set
from functools import partial
from itertools import chain
from typing import Any

from ..errors import DataError, quote, shorten
from .column import PLAIN, RawColumn, Style
from .names import Names
from .source import Frame, Piece

ROWS_IN_A_PIECE = 16_384


class MemorySource:
    def __init__(self, names: Sequence[str], values: Callable[[int], Any], style: Style) -> None:
        self.names = Names(names)
        self._values, self._style = values, style
        self._read: Frame = {}  # kept, because a generator can be read only once
        self._frame: Frame = {}

    def select(self, names: Sequence[str]) -> MemorySource:
        for name in names:
            if name not in self._read:
                values = self._values(self.names.position(name))
                self._read[name] = as_column(name, values, self._style)
        frame = {name: self._read[name] for name in names}
        first = next(iter(frame.values()), None)
        for column in frame.values():
            if first and len(column.cells) != len(first.cells):
                raise DataError(
                    f"The columns are of unequal length: {quote(first.name)} has "
                    f"{len(first.cells)} values and {quote(column.name)} has {len(column.cells)}. "
                    "Give every row a value in each column, with None where it is missing."
                )
        selected = MemorySource(names, list(frame.values()).__getitem__, self._style)
        selected._frame = frame
        return selected

    def pieces(self, whole: bool = False) -> Iterator[Piece]:
        length = max((len(column.cells) for column in self._frame.values()), default=0)
        if whole or length <= ROWS_IN_A_PIECE:
            yield partial(dict, self._frame)
            return
        for start in range(0, length, ROWS_IN_A_PIECE):
            rows = slice(start, start + ROWS_IN_A_PIECE)
            yield partial(dict, {name: column.part(rows) for name, column in self._frame.items()})


def memory_source(data: Any, style: Style = PLAIN) -> MemorySource:
    if hasattr(data, "iloc") and hasattr(data, "columns"):  # pandas
        return MemorySource(list(map(str, data.columns)), lambda i: data.iloc[:, i], style)
    if hasattr(type(data), "collect_schema") and hasattr(data, "collect"):  # a lazy polars frame
        data = data.collect()
    if hasattr(data, "get_columns"):  # polars
        return MemorySource(data.columns, data.to_series, style)
    if getattr(getattr(data, "dtype", None), "names", None):  # a numpy record array
        data = {name: data[name] for name in data.dtype.names}
    if isinstance(data, Mapping):
        return MemorySource(list(map(str, data)), list(data.values()).__getitem__, style)
    if not isinstance(data, Iterable):
        raise _not_a_table(data)
    rows = list(data)
    names = [entry[0] for entry in getattr(data, "description", None) or ()]  # a database cursor
    if rows and not isinstance(rows[0], Mapping) and not names:
        if not hasattr(rows[0], "keys") and not hasattr(rows[0], "_fields"):
            raise _not_a_table(rows[0], "rows of type ")
        names = list(getattr(rows[0], "_fields", None) or rows[0].keys())
    if not rows:
        raise DataError("The data have no rows. A generator or cursor can be read only once.")
    if not isinstance(rows[0], Mapping):
        if not all(hasattr(row, "__len__") and len(row) == len(names) for row in rows):
            raise DataError(f"Every row must have one value for each of the {len(names)} columns.")
        return MemorySource(names, lambda i: [row[i] for row in rows], style)
    for row in dict(zip(map(type, rows), rows)).values():
        if not isinstance(row, Mapping):
            raise _not_a_table(row, "rows of type ")
    keys = list(dict.fromkeys(chain.from_iterable(rows)))
    return MemorySource(list(map(str, keys)), lambda i: [row.get(keys[i]) for row in rows], style)


def as_column(name: str, values: Any, style: Style = PLAIN) -> RawColumn:
    """A private copy of any sequence of values, with what its type says about them."""
    column = getattr(values, "column", values)  # read_csv's columns keep their text
    if isinstance(column, RawColumn):
        given = {
            key: value for key, value in style._asdict().items() if value != getattr(PLAIN, key)
        }
        return column._replace(name=name, style=column.style._replace(**given))
    if type(values) in (list, tuple):
        return RawColumn.of(name, list(values), style)
    if isinstance(values, str | bytes | Mapping | Set) or not isinstance(values, Iterable):
        raise DataError(
            f"Column {quote(name)} must be a sequence with one value for each row, "
            f"not a {type(values).__name__}. Put even a single value in a list."
        )
    kind = str(getattr(values, "dtype", "")).lower()
    if "datetime64" in kind or getattr(values, "shape", None) == ():
        cells = list(values) if getattr(values, "shape", None) else [values]
    else:
        to_list = getattr(values, "tolist", None) or getattr(values, "to_list", None)
        cells = to_list() if to_list else list(values)
    is_single = kind.startswith(("float32", ">f4", "<f4")) or getattr(values, "typecode", "") == "f"
    is_category = kind.startswith(("categor", "enum"))
    return RawColumn.of(name, cells, style._replace(is_single=is_single, is_category=is_category))


def _not_a_table(data: object, what: str = "of type ") -> DataError:
    return DataError(
        "The data must be a mapping of columns, an iterable of row mappings, a CSV path or a "
        f"data frame, not {what}{shorten(type(data).__name__)}."
    )
