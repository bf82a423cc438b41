"""The cells of a column that pyreg has computed, such as one that `derive` adds to a table."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

from ..numeric.column import Column


class ComputedCells(Sequence[Any]):
    """A user sees ints or floats, and None in the `missing` rows. A fit takes `values` as it is.

    So a derived column gives the same fit as its expression would inside the formula: nothing is
    rounded on the way, and the bound on its input rounding, which finds collinearity, is kept.
    """

    def __init__(self, values: Column, missing: list[int]) -> None:
        self.values, self.missing = values, missing  # `values` has 0 in the missing rows

    @cached_property
    def _plain(self) -> list[Any]:
        values = self.values
        cells: list[Any] = list(values.numerators) if values.denominator == 1 else values.floats()
        for row in self.missing:
            cells[row] = None
        return cells

    def __len__(self) -> int:
        return len(self.values)

    def __iter__(self) -> Iterator[Any]:
        return iter(self._plain)

    def __getitem__(self, rows: Any) -> Any:
        if not isinstance(rows, slice):
            return self._plain[rows]
        taken, gaps = range(len(self))[rows], set(self.missing)
        missing = [position for position, row in enumerate(taken) if row in gaps]
        return ComputedCells(self.values.take(taken), missing)
