"""A second look at the rows, now that b is known: fitted values, residuals and leverage."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from typing import Any

from ..errors import PyregError
from ..formula.design import RESPONSE, Batch, build_batch
from ..formula.timeline import Stamp, earlier_rows, stamps_in_row_order
from ..numeric.column import Column, binary_exponent, combination, quadratic_forms
from ..numeric.groups import GroupSums
from ..numeric.products import ONE, Key, Products
from ..tables.source import Piece, Source
from .solution import Solution


class Sample:
    """A run of the rows used. Each column is exact, and is computed when first asked for."""

    def __init__(self, solution: Solution, batch: Batch) -> None:
        self.solution, self.batch = solution, batch
        self.weights = batch.weights

    @staticmethod
    def of(solution: Solution, piece: Piece) -> Sample:
        return Sample(solution, build_batch(solution.design, piece()))

    def __len__(self) -> int:
        return len(self.batch.rows.kept)

    @property
    def y(self) -> Column:
        return self.batch.columns[RESPONSE]

    @cached_property
    def X(self) -> dict[str, Column]:
        """The column of each coefficient."""
        return {column.name: self.batch.column(column.key) for column in self.solution.regressors}

    @cached_property
    def solved_columns(self) -> dict[Key, Column]:
        """The columns of the normal equations: with absorbed effects, less their group means."""
        return {key: self.within(key) for key in self.solution.regression.keys}

    @cached_property
    def fitted(self) -> Column:
        return self._without_dust(self._unrounded_fit)

    @cached_property
    def residuals(self) -> Column:
        if self.solution.is_exact:
            return Column.constant(0, len(self))
        return self._without_dust(self.y - self._unrounded_fit)

    @cached_property
    def _unrounded_fit(self) -> Column:
        return self.combined(self.solution.regression.b)

    def combined(self, b: Sequence[Fraction], exactly: bool = False) -> Column:
        """Xb, plus each group's effect: the mean of y − Xb in that group."""
        keys, groups = self.solution.regression.keys, self.solution.tally.groups
        total = combination([self.batch.column(key) for key in keys], b)
        if not groups:
            return total
        sums = [groups.columns[key] for key in (RESPONSE, *keys)]
        totals = combination(
            [column.take(self._groups[0]) for column in sums], [1, *(-v for v in b)]
        )
        return total + self._per_row_mean(totals, None if exactly else self._resolution_squared)

    def products_with(self, added: Mapping[Any, Column]) -> Products:
        """The sums of the fit's own columns and of more, weighted and absorbed as the fit's are."""
        keys, absorb = (ONE, RESPONSE, *self.solution.regression.keys), self.solution.design.absorb
        columns = {key: self.batch.column(key) for key in keys} | dict(added)
        products = Products.of(columns, self.weights)
        if not absorb:
            return products
        return GroupSums().add(self.batch.groups[absorb[0]], columns, self.weights).within(products)

    def within(self, key: Key) -> Column:
        column, groups = self.batch.column(key), self.solution.tally.groups
        if not groups:
            return column
        spread = self.solution.products[key, key] / self.solution.products.raw[ONE, ONE]
        return column - self._per_row_mean(groups.columns[key].take(self._groups[0]), spread)

    @cached_property
    def mean_variances(self) -> Column:
        """Var(ŷ)/σ² in each row: x'(X'WX)⁻¹x, plus 1 / the weight of its absorbed group."""
        columns, inverse = list(self.solved_columns.values()), self.solution.regression.inverse
        total = quadratic_forms(columns, inverse)
        if self.solution.tally.groups:
            total += self._per_row_mean(
                Column.constant(1, len(self._groups[0])), self.solution.products.raw[ONE, ONE] ** -2
            )
        return total

    @cached_property
    def leverages(self) -> Column:
        """h, the weight that each row's own y has in its fitted value."""
        h = self.mean_variances * self.weights if self.weights else self.mean_variances
        return h.as_exact().to_nearest(-self.leverage_bits)

    @property
    def leverage_bits(self) -> int:
        """Short of the digits that the inverse is sure of, so that a leverage of 1 is just that."""
        return -(-7 * self.solution.regression.digits // 4)

    @cached_property
    def stamps(self) -> list[Stamp]:
        """Each row's entity and period. Without `time`, the rows used count as consecutive."""
        design, rows = self.solution.design, self.batch.rows
        if design.time:
            return [stamp for row in rows.kept if (stamp := rows.stamps[row])]
        entities = self.batch.groups[design.entity] if design.entity else [""] * len(self)
        return [stamp for stamp in stamps_in_row_order(entities) if stamp]

    def earlier(self, lag: int = 1) -> list[int | None]:
        """For each row, the one `lag` periods before it in the same entity, or None."""
        return earlier_rows(self.stamps, lag)

    def place(self, row: int, with_file: bool = True) -> str:
        """Where a row stands in the user's data, for a message."""
        rows = self.batch.rows
        place = rows.first_column.place(rows.kept[row])
        return place if with_file else place.partition(" of ")[0]

    @cached_property
    def _groups(self) -> tuple[list[int], list[int]]:
        """The absorbed groups that this run holds, and each row's place in that list."""
        solution = self.solution
        assert solution.tally.groups
        present: dict[str, int] = {}
        labels = self.batch.groups[solution.design.absorb[0]]
        places = [present.setdefault(label, len(present)) for label in labels]
        return [solution.tally.groups.index[label] for label in present], places

    def _per_row_mean(self, totals: Column, square: Fraction | None) -> Column:
        """For each row, its group's total over its group's weight.

        Long means are cut, well past the solver's digits, beside a quantity with this `square`.
        """
        groups = self.solution.tally.groups
        assert groups
        reciprocals, _ = groups.reciprocal_weights(exactly=square is None)
        means = totals * reciprocals.take(self._groups[0])
        if square and reciprocals.denominator.bit_length() > 200:
            exponent = binary_exponent(square) // 2 - 4 * self.solution.regression.digits
            means = means.to_nearest(exponent)
        return means.take(self._groups[1])

    @cached_property
    def _resolution_squared(self) -> Fraction:
        """The square of the error that the solver may have left in one fitted value."""
        raw = self.solution.products.raw
        return self.solution.regression.resolution**2 * raw.n / raw[ONE, ONE]

    def _without_dust(self, column: Column) -> Column:
        """Rounded to what is known of Xb, so that a true zero is zero."""
        square = self._resolution_squared
        return column.to_nearest(binary_exponent(square) // 2 + 2) if square else column


def samples(solution: Solution, source: Source | None, whole: bool = False) -> Iterator[Sample]:
    if source is None:
        raise PyregError(
            "This needs the rows, and an Accumulator keeps only their sums. "
            "Fit with pyreg.ols, or pass the rows to fit.predict."
        )
    for piece in source.pieces(whole or solution.design.uses_order):
        yield Sample.of(solution, piece)
