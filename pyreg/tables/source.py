"""What a fit asks of its data, in memory or in a file, and how it finds the column it means."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Protocol, TypeAlias

from ..errors import DataError, listing, quote, suggestion
from .cells import RawColumn, Style
from .labels import composed

Frame: TypeAlias = dict[str, RawColumn]
# A run of rows that is parsed only when called, so that another process can do the work.
Piece: TypeAlias = Callable[[], Frame]


class Source(Protocol):
    names: Names

    def require_column(self, name: str) -> None:
        """Refuse a name that is unknown or repeated, or whose values are no column."""

    def select(self, names: Sequence[str], learnt: Mapping[str, Style] | None = None) -> Source:
        """A source whose pieces hold these columns, safe from later changes by the caller.

        Which rows are totals is judged by these columns. The new source still offers all the
        others, and whatever is selected from it has the same rows. For new rows, `learnt` says
        how the fit's own columns were read.
        """

    def pieces(self, whole: bool = False) -> Iterator[Piece]:
        """The selected columns, a few thousand rows at a time or else all at once."""


def whole_frame(source: Source) -> Frame:
    [piece] = source.pieces(whole=True)
    return piece()


def each_column(source: Source, names: Iterable[str]) -> dict[str, RawColumn | DataError]:
    """These columns, with the reason in place of any that cannot be had."""
    names = list(dict.fromkeys(names))
    problems = {}
    for name in names:
        try:
            source.require_column(name)
        except DataError as problem:
            problems[name] = problem
    frame = whole_frame(source.select([name for name in names if name not in problems]))
    return {name: problems.get(name) or frame[name] for name in names}


_INDEX_NAMES = ("", "rownames", "row.names", "...1", "__index_level_0__")


class UnknownColumn(DataError):
    """No column has this name."""


class Names:
    """The names of a table's columns. Letter case is ignored where that is unambiguous."""

    def __init__(self, names: Sequence[str], hint: str = "", index: Sequence[str] = ()) -> None:
        """The hint ends the message on an unknown name. `index` names a frame's index."""
        self.names, self._hint, self._index = names, hint, {*_INDEX_NAMES, *index}
        self._alike: dict[str, list[int]] = {}
        for position, name in enumerate(names):
            self._alike.setdefault(tidy(name).casefold(), []).append(position)

    def __contains__(self, name: str | None) -> bool:
        return name is not None and tidy(name).casefold() in self._alike

    def position(self, wanted: str | int) -> int:
        if type(wanted) is int:  # as pandas names the columns of an array
            wanted = str(wanted)
        if not isinstance(wanted, str):
            raise DataError(f"A column is given by its name, not by a {type(wanted).__name__}.")
        alike = self._alike.get(tidy(wanted).casefold(), [])
        matches = [i for i in alike if tidy(self.names[i]) == tidy(wanted)] or alike
        if not matches:
            advice = self._advice(wanted)
            if len(self.names) == 1 and wanted in self.names[0]:
                advice += " If that is several columns, name their separator with sep=."
            raise UnknownColumn(
                f"There is no column {quote(wanted)}. {advice} {self._hint}".strip()
            )
        if len(matches) > 1:
            raise DataError(
                f"The name {quote(wanted)} is repeated: it fits columns "
                f"{listing(f'{i + 1} ({self.names[i]})' for i in matches)}. Rename all but one."
            )
        return matches[0]

    def resolve(self, wanted: str) -> str:
        if wanted == "":
            raise UnknownColumn(f"A column's name cannot be empty. {self._advice(wanted)}")
        return self.names[self.position(wanted)]

    def _advice(self, wanted: str) -> str:
        return suggestion(wanted, list(filter(None, self.names)))

    def named(self) -> list[str]:
        """All but an index column, as R and pandas write one."""
        return [
            name
            for name in self.names
            if name not in self._index and not name.startswith("Unnamed: ")
        ]


def tidy(name: str) -> str:
    return composed(name.strip().removeprefix("\ufeff"))
