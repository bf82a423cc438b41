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

    def select(self, names: Sequence[str], learnt: Mapping[str, Style] | None = None) -> Source:
        """These columns alone, under these names, and safe from later changes by the caller.

        The first selection settles which rows are totals. For new rows, `learnt` says how the
        fit's own columns were read.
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
    for name in names:  # the first selection that is made should hold all the columns
        try:
            source.names.position(name)
        except DataError as problem:
            problems[name] = problem
    try:
        selected = source.select([name for name in names if name not in problems])
    except DataError:
        for name in names:
            try:
                source.select([name])
            except DataError as problem:
                problems[name] = problem
        selected = source.select([name for name in names if name not in problems])
    frame = whole_frame(selected)
    return {name: problems.get(name) or frame[name] for name in names}
