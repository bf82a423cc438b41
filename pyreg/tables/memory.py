"""Data held in memory: mappings of columns, rows, database cursors and data frames.

Each library is known by what its objects can do, and gives up its values by its own conversions.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Set
from contextlib import suppress
from enum import Enum
from functools import partial
from itertools import chain, islice, pairwise
from operator import countOf
from typing import Any

from ..errors import DataError, PyregError, listing, quote, require_same_index
from .cells import PLAIN, RawColumn, Style, plain, plain_cells
from .labels import label_of
from .numbers import scan
from .options import NO_OPTIONS, ReadOptions
from .source import Frame, Names, Piece
from .spelling import settled
from .totals import SHORT_TABLE, Rows, find_totals, mentions_total

ROWS_IN_A_PIECE = 16_384


class Typed(list[Any]):
    """Cells, with what the program that saved them says of their type."""

    def __init__(self, cells: Iterable[Any], style: Style) -> None:
        super().__init__(cells)
        self.style = style


class MemorySource:
    """`values` gives the column at a position, in whatever form its library holds it."""

    def __init__(self, names: Names, values: Callable[[int], Any], options: ReadOptions) -> None:
        self.names, self._values, self._options = names, values, options
        self.row_names: Sequence[str] = ()  # a frame's index, if that is text
        self._copied: Frame = {}  # kept, because a generator can be read only once
        self._frame: Frame = {}
        self._totals: list[int] | None = [] if options.totals == "keep" else None  # their rows

    def require_column(self, name: str) -> None:
        _require_sequence(name, self._values(self.names.position(name)))

    def select(
        self, names: Sequence[str], learnt: Mapping[str, Style] | None = None
    ) -> MemorySource:
        given = {name: self._values(self.names.position(name)) for name in names}
        frame = {
            name: _settled(self._copy(name, values), self._options, (learnt or {}).get(name))
            for name, values in given.items()
        }
        _require_equal_lengths(list(frame.values()))
        require_same_index(*given.values())
        totals = self._totals
        if totals is None and frame:
            # The columns of read_csv and derive have been looked at already.
            unseen = [frame[name] for name in frame if not _is_read_already(given[name])]
            totals = self._find_totals(unseen) if unseen else []
        if totals:
            frame = {name: _without(column, totals) for name, column in frame.items()}
        selected = object.__new__(MemorySource)
        vars(selected).update(vars(self), _frame=frame, _totals=totals)
        return selected

    def _copy(self, name: str, values: Any) -> RawColumn:
        if name not in self._copied:
            self._copied[name] = _copy_of(name, values)
        return self._copied[name]

    def _find_totals(self, used: list[RawColumn]) -> list[int]:
        rows = used[0].places
        text = [cells for cells in self._columns_of_text() if len(cells) == len(rows)]
        text += [self.row_names] if any(self.row_names) else []
        if not (text or self._options.totals):  # a program's own numbers have no totals row
            return []
        ends = Rows(
            [c._replace(cells=_ends(c.cells), places=_ends(rows)) for c in used],
            list(map(_ends, text)),
        )
        has_label = any(mentions_total(" ".join(cells)) for cells in text)
        return find_totals([Rows(used, text)], ends, has_label, self._options.totals == "drop")

    def _columns_of_text(self) -> Iterator[Sequence[str]]:
        """The cells of each, with "" for any that is no text."""
        for values in map(self._values, range(len(self.names.names))):
            with suppress(DataError, TypeError):  # it is no column
                if hasattr(values, "__next__") or _is_read_already(values):
                    continue
                if any(isinstance(cell, str) for cell in islice(values, 2)):  # one may be missing
                    yield [c if isinstance(c, str) else "" for c in _copy_of("", values).cells]

    def __getstate__(self) -> dict[str, Any]:
        """A fit is pickled with plain copies of the columns, as their library's may not pickle."""
        columns: list[RawColumn | None] = []
        for position, name in enumerate(self.names.names):
            values = self._values(position)
            if isinstance(values, Iterator):  # it can be read only once, so that copy must stay
                values = self._copy(name, values)
            try:
                columns.append(_copy_of(name, values))
            except DataError:  # it is no column, which matters only if it is asked for
                columns.append(None)
        return {**vars(self), "_values": columns.__getitem__}

    def has_changed(self) -> bool:
        """Whether the caller has altered any column since it was selected."""
        for name, column in self._copied.items():
            values = self._values(self.names.position(name))
            if isinstance(values, Iterator):  # it was used up, and cannot be looked at again
                continue
            now = _copy_of(name, values)
            if now.cells is not column.cells and plain_cells(now) != plain_cells(column):
                return True
        return False

    def pieces(self, whole: bool = False) -> Iterator[Piece]:
        length = max((len(column.cells) for column in self._frame.values()), default=0)
        if whole or length <= ROWS_IN_A_PIECE:
            yield partial(dict, self._frame)
            return
        for start in range(0, length, ROWS_IN_A_PIECE):
            rows = slice(start, start + ROWS_IN_A_PIECE)
            yield partial(dict, {name: column.part(rows) for name, column in self._frame.items()})


def memory_source(data: Any, options: ReadOptions = NO_OPTIONS) -> MemorySource:
    if hasattr(type(data), "collect_schema") and hasattr(data, "collect"):  # a lazy polars frame
        data = data.collect()
    if hasattr(type(data), "read_all"):  # a stream of Arrow batches
        data = data.read_all()
    names: Iterable[object]
    values: Callable[[int], Any]
    index: dict[str, Any] = {}
    row_names = []
    if hasattr(data, "iloc") and hasattr(type(data), "columns"):  # pandas
        data = data.copy(deep=False)  # augment reads it later, when the caller's may be sorted
        index = _index_columns(data)
        outermost = data.index.get_level_values(0)
        if outermost.inferred_type in ("string", "mixed", "mixed-integer", "categorical"):
            row_names = [name if isinstance(name, str) else "" for name in outermost]
        names, values = [*data.columns, *index], partial(_pandas_column, data, [*index.values()])
    elif hasattr(data, "get_columns"):  # polars
        names, values = data.columns, data.to_series
    elif hasattr(data, "column_names") and hasattr(data, "column"):  # Arrow
        names, values = data.column_names, data.column
    elif getattr(getattr(data, "dtype", None), "names", None):  # a numpy record array
        names, values = data.dtype.names, lambda position: data[data.dtype.names[position]]
    elif isinstance(data, Mapping):
        names, values = data, list(data.values()).__getitem__
    else:
        return _from_rows(data, options)
    _refuse_new_names(options)
    source = MemorySource(Names(list(map(str, names)), index=list(index)), values, options)
    source.row_names = row_names
    return source


def _refuse_new_names(options: ReadOptions) -> None:
    if options.names:
        raise PyregError("names=: only for a file or for tuples. These columns have names already.")


def _pandas_column(frame: Any, levels: list[Any], position: int) -> Any:
    width = len(frame.columns)
    return frame.iloc[:, position] if position < width else levels[position - width]


def _index_columns(frame: Any) -> dict[str, Any]:
    """The levels of a pandas index that have a name or hold dates."""
    found = {}
    for level in map(frame.index.get_level_values, range(frame.index.nlevels)):
        name = "index" if level.name is None else str(level.name)
        is_column = level.name is not None and name in frame.columns  # set_index(drop=False)
        has_dates = level.inferred_type in ("datetime64", "datetime", "date", "period")
        if (has_dates or level.name is not None) and not is_column:
            while name in frame.columns or name in found:
                name += "_"
            found[name] = level
    return found


def as_rows(new: Any) -> Any:
    """Single values, as in {"educ": 16} or one row of a pandas frame, are a table of one row."""
    if _is_series(new):
        return [new.to_dict()]
    is_one_row = isinstance(new, Mapping) and all(
        isinstance(value, str) or not isinstance(value, Iterable) for value in new.values()
    )
    return [new] if is_one_row else new


def is_one_column(data: Any) -> bool:
    """As opposed to a table, whose entries are columns or rows."""
    if hasattr(data, "shape"):
        return len(data.shape) == 1 and not getattr(data.dtype, "names", None)
    if not isinstance(data, Sequence) or isinstance(data, str | bytes):
        return hasattr(data, "to_pylist")  # an Arrow array
    return not data or not (hasattr(data[0], "keys") or isinstance(data[0], tuple))


def as_column(name: str, values: Any) -> RawColumn:
    """A private copy of any sequence of values, ready to be read."""
    return _settled(_copy_of(name, values), NO_OPTIONS, None)


def _from_rows(data: Any, options: ReadOptions) -> MemorySource:
    cursor_names = [entry[0] for entry in getattr(data, "description", None) or ()]
    header = getattr(data, "fieldnames", None)  # of a csv.DictReader
    if hasattr(data, "fetchall"):
        data = data.fetchall()
    elif hasattr(data, "fetchone"):
        data = iter(data.fetchone, None)
    if not isinstance(data, Iterable):
        raise _not_a_table(f"of type {type(data).__name__}")
    rows = list(data)
    if not rows:
        raise DataError("The data have no rows. A generator or cursor can be read only once.")
    if type(rows[0]) is tuple and len(rows[0]) == 2 and _is_series(rows[0][1]):  # iterrows()
        rows = [row for _, row in rows]
    if len(getattr(rows[0], "shape", ())) == 2:
        raise _not_a_table("a series of frames. Add each to a pyreg.Accumulator")
    if _is_series(rows[0]):
        rows = [row.to_dict() if _is_series(row) else row for row in rows]
    if isinstance(rows[0], Mapping):
        _refuse_new_names(options)
        for kind in set(map(type, rows)):
            if not issubclass(kind, Mapping):
                raise _not_a_table(f"rows of type {kind.__name__} among mappings")
        keys, rest = list(dict.fromkeys(chain.from_iterable(rows))), getattr(data, "restkey", None)
        # A DictReader puts a long row's rest under one more key, and None in a short row.
        for number, row in enumerate(rows if header or rest in keys else (), 1):
            if any(row.get(rest, ())) or (header and None in row.values()):
                raise DataError(
                    f"Row {number} has more or fewer cells than the header, which may have shifted "
                    "them. Correct it, or pass the file itself with ragged=."
                )
        # A mapping keeps one value of a repeated name. Listed twice, the name is refused if used.
        keys += [key for key in keys if countOf(header or cursor_names, key) > 1]
        names = list(map(str, keys))
        return MemorySource(Names(names), lambda i: [row.get(keys[i]) for row in rows], options)
    # A named tuple has _fields, and a sqlite3.Row has keys.
    own_names = getattr(rows[0], "_fields", None) or getattr(rows[0], "keys", list)()
    names = list(map(str, options.names or cursor_names or own_names))
    if not names:
        remedy = 'unless names= names their columns, as in names="y,x"'
        raise _not_a_table(f"rows of type {type(rows[0]).__name__}, {remedy}")
    for row in rows:
        if isinstance(row, str) or not hasattr(row, "__len__") or len(row) != len(names):
            raise DataError(f"Every row must have one value for each of the {len(names)} columns.")
    return MemorySource(Names(names), lambda i: [row[i] for row in rows], options)


def _require_equal_lengths(columns: list[RawColumn]) -> None:
    for one, other in pairwise(columns):
        if len(one.cells) != len(other.cells):
            raise DataError(
                f"The columns are of unequal length: {quote(one.name)} has {len(one.cells)} "
                f"values and {quote(other.name)} has {len(other.cells)}. "
                "Give every row a value in each column, with None where it is missing."
            )


def _is_read_already(values: Any) -> bool:
    return isinstance(getattr(values, "column", values), RawColumn)


def _without(column: RawColumn, totals: list[int]) -> RawColumn:
    """The totals' rows count from 1."""
    rows = sorted(set(range(len(column.cells))).difference(row - 1 for row in totals))
    kind = "row {} (a total)" if len(totals) == 1 else "rows {} (each a total)"
    style = column.style._replace(passed_over=f"Passed over: {kind.format(listing(totals, 5))}.")
    cells, places = [column.cells[row] for row in rows], [column.places[row] for row in rows]
    return RawColumn(column.name, cells, places, style)


def _ends(cells: Sequence[Any]) -> Sequence[Any]:
    return cells if len(cells) <= 2 * SHORT_TABLE else [*cells[:SHORT_TABLE], *cells[-SHORT_TABLE:]]


def _is_series(value: Any) -> bool:
    return hasattr(value, "iloc") and value.ndim == 1


def _copy_of(name: str, values: Any) -> RawColumn:
    """The cells of any sequence, with what its type says about them."""
    column = getattr(values, "column", values)  # read_csv's columns keep their text
    if isinstance(column, RawColumn):
        return column._replace(name=name)
    if type(values) in (list, tuple, Typed):
        cells, style = list(values), getattr(values, "style", PLAIN)
    else:
        _require_sequence(name, values)
        cells, style = _converted(values)
    if cells and countOf(map(type, cells), type(cells[0])) == len(cells):
        kinds, style = {type(cells[0])}, style._replace(cell_type=type(cells[0]))
    else:
        kinds = set(map(type, cells))
    for kind in kinds:
        if kind.__name__ in ("float32", "FloatScalar"):
            style = style._replace(is_single=True)
        elif kind.__name__ in ("float16", "HalfFloatScalar"):
            style = style._replace(is_half=True)
        elif issubclass(kind, Enum) and not issubclass(kind, int):
            style = declared(kind)
    return RawColumn.of(name, cells, style)


def _require_sequence(name: str, values: Any) -> None:
    if _is_read_already(values):
        return
    is_table = len(getattr(values, "shape", ())) > 1 or hasattr(type(values), "column_names")
    is_sequence = isinstance(values, Iterable) and getattr(values, "shape", None) != ()
    if is_table or not is_sequence or isinstance(values, str | bytes | Mapping | Set):
        remedy = "Pick one of its columns" if is_table else "Put even a single value in a list"
        raise DataError(
            f"Column {quote(name)} must be a sequence with one value for each row, "
            f"not a {type(values).__name__}. {remedy}."
        )


def _converted(values: Any) -> tuple[list[Any], Style]:
    """The cells of an array or series of numpy, pandas, polars, Arrow or the standard library."""
    dtype: Any = getattr(values, "dtype", "")
    if hasattr(dtype, "pyarrow_dtype"):  # pandas, holding an Arrow array
        values = getattr(values, "array", values).__arrow_array__()
    if hasattr(values, "to_pylist"):  # Arrow
        if hasattr(values.type, "ordered"):  # only a dictionary-encoded array has this
            dictionaries = (c.dictionary.to_pylist() for c in getattr(values, "chunks", [values]))
            return values.to_pylist(), declared(chain.from_iterable(dictionaries))
        kind = str(values.type)
        return values.to_pylist(), Style(is_single=kind == "float", is_half=kind == "halffloat")
    kind = str(getattr(dtype, "name", dtype)).lower()
    if kind.startswith(("datetime64", "timedelta64")):  # numpy's tolist can turn these into ints
        cells = list(values)
    else:
        to_list = getattr(values, "tolist", None) or getattr(values, "to_list", None)
        cells = to_list() if to_list else list(values)
    if kind.startswith("enum") or kind == "category":
        return cells, declared(dtype.categories)
    if kind.startswith("categorical"):  # polars gives its categories no order
        return cells, declared(())
    is_single = "float32" in kind or getattr(values, "typecode", "") == "f"
    return cells, Style(is_single=is_single, is_half="float16" in kind)


def declared(categories: Iterable[Any]) -> Style:
    """The style of a column whose type lists its categories in order. Even N/A is one of them."""
    style = Style(missing=frozenset([""]), guesses_na=False, is_category=True)
    labels = (label_of(plain(category), style) for category in categories)
    return style._replace(levels=tuple(dict.fromkeys(filter(None, labels))))


def _settled(column: RawColumn, options: ReadOptions, learnt: Style | None) -> RawColumn:
    style = column.style
    if style.file and not learnt and not options.given():  # read_csv has settled it
        return column
    texts: Sequence[str] = ()
    if style.file and not scan(column).words:
        # read_csv has made numbers of these cells, and no option for text can change them.
        options = options._replace(decimal=style.decimal, thousands=style.thousands)
    if style.cell_type is str:
        texts = column.cells
    elif style.cell_type not in (int, float):
        texts = [cell for cell in column.cells if isinstance(cell, str)]
    if not (texts or learnt or options.given()):
        return column
    return column._replace(style=settled(style, lambda: [texts], options, learnt))


def _not_a_table(what: str) -> DataError:
    return DataError(
        "The data must be a mapping of columns, an iterable of row mappings, a file or a "
        f"data frame, not {what}."
    )
