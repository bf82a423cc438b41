"""What a fit asks of its data, whether they lie in memory or in a file."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Protocol, TypeAlias

from ..errors import DataError
from .cells import RawColumn, Style
from .names import Names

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
