"""Whether a likelihood has a peak: the search for regressors that predict some rows perfectly."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction

from ..errors import DataError
from ..numeric.column import Column
from ..numeric.products import Key
from ..numeric.simplex import one_sided_combination
from ..numeric.tolerances import Rounding
from .absorbed import effect_dummies
from .sample import Sample


class Separation(DataError):
    """The likelihood rises for ever. `search` can tell which columns and rows are to blame."""

    def __init__(self, search: SeparationSearch) -> None:
        super().__init__("The regressors predict some rows perfectly, so there is no estimate.")
        self.search = search


class SeparationSearch:
    """`directions` gives each row's `Family.best_direction`.

    A combination of the columns separates the data if it moves some row's index that way, no row's
    the other way, and leaves alone the rows that have a peak. Each row thus sets one condition, or
    two opposite ones.
    """

    def __init__(self, sample: Sample, directions: Sequence[int]) -> None:
        self.sample = sample
        self.columns = {**sample.X, **effect_dummies(sample)}
        if sample.absorbed:
            self._remove_first_effects(directions)
        self._conditions = [
            (row, sign)
            for row, direction in enumerate(directions)
            for sign in ([direction] if direction else [1, -1])
        ]

    def _remove_first_effects(self, directions: Sequence[int]) -> None:
        """Each group has a row that must stay put, so its effect undoes the move of that row."""
        labels = next(iter(self.sample.absorbed.values()))
        anchors = {label: row for row, label in enumerate(labels) if not directions[row]}
        rows = [anchors[label] for label in labels]
        for key, x in self.columns.items():
            self.columns[key] = difference = x - x.take(rows)
            difference.rounding = Rounding({}, 2 * x.largest_error())

    def combination(self, keys: Sequence[Key]) -> dict[Key, Fraction]:
        """The factors of one that separates the data and uses only these columns, if any does."""
        found = self._solve(keys, self._conditions)
        return {key: factor for key, factor in zip(keys, found[0]) if factor} if found else {}

    def rows(self, keys: Sequence[Key]) -> list[int]:
        """All that these columns can predict perfectly. Rows once found bind the search no more."""
        separated: set[int] = set()
        left = self._conditions
        while left and (found := self._solve(keys, left)):
            separated.update(left[place][0] for place in found[1])
            left = [(row, sign) for row, sign in left if row not in separated]
        return sorted(separated)

    def _solve(
        self, keys: Sequence[Key], conditions: list[tuple[int, int]]
    ) -> tuple[list[Fraction], list[int]] | None:
        rows, signs = zip(*conditions)
        turn = Column(list(signs))
        return one_sided_combination([self.columns[key].take(rows) * turn for key in keys])
