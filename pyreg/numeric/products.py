"""Exact sums of products of named columns, which can be added up part by part."""

from __future__ import annotations

from collections.abc import Hashable, Mapping, Sequence
from fractions import Fraction
from typing import Any, TypeAlias

from ..exact import square_root
from ..matrix import Matrix
from ..moments import Sums
from .column import Column
from .packing import cross_products
from .tolerances import EXACT, Rounding

Key: TypeAlias = Hashable
Combination: TypeAlias = Mapping[Any, Fraction]  # key -> factor
ONE: Key = ((), ())  # the column of ones
_ZERO = Fraction(0)


class Products:
    """`products[a, b]` is Σ w a b over `n` rows. A column that some part lacks is zero there.

    After effects are absorbed, `raw` still holds the sums as they were before: a value's rounding
    error goes with its full size, not with its distance from a group mean.
    """

    def __init__(
        self,
        n: int = 0,
        table: dict[Key, dict[Key, Fraction]] | None = None,
        rounding: dict[Key, Rounding] | None = None,
        raw: Products | None = None,
    ) -> None:
        self.n = n
        self.table = table or {}
        self.rounding = rounding or {}
        self._raw = raw

    @staticmethod
    def of(columns: Mapping[Any, Column], weights: Column | None = None) -> Products:
        keys, values = list(columns), list(columns.values())
        whole = cross_products(
            [v.numerators for v in values],
            weights.numerators if weights else None,
            [v.bits_bound for v in values],
        )
        table: dict[Key, dict[Key, Fraction]] = {key: {} for key in keys}
        for i, (a, row) in enumerate(zip(keys, whole)):
            scale = values[i].denominator * (weights.denominator if weights else 1)
            for b, column, total in zip(keys[: i + 1], values, row):
                if total:
                    table[a][b] = table[b][a] = Fraction(total, scale * column.denominator)
        return Products(len(values[0]), table, {key: columns[key].rounding for key in keys})

    @property
    def raw(self) -> Products:
        return self._raw or self

    def __getitem__(self, pair: tuple[Key, Key]) -> Fraction:
        row = self.table.get(pair[0])
        return row.get(pair[1], _ZERO) if row else _ZERO

    def __add__(self, other: Products) -> Products:
        table = {key: dict(row) for key, row in self.table.items()}
        rounding = dict(self.rounding)
        for a, row in other.table.items():
            mine = table.setdefault(a, {})
            for b, total in row.items():
                mine[b] = mine[b] + total if b in mine else total
            rounding[a] = rounding.get(a, EXACT).widest(other.rounding[a])
        return Products(self.n + other.n, table, rounding)

    def matrix(self, keys: Sequence[Key]) -> Matrix:
        rows = [self.table.get(key, {}) for key in keys]
        return Matrix([row.get(key, _ZERO) for key in keys] for row in rows)

    def sums(self, xs: Sequence[Key], y: Key) -> Sums:
        """The input of the core's estimator, for a regression of y on the xs."""
        return Sums(self.n, self.matrix(xs), [self[x, y] for x in xs], self[y, y])

    def square(self, combination: Combination) -> Fraction:
        """The sum of squares of a combination of the columns."""
        pairs = combination.items()
        terms = (c * sum(d * self[a, b] for b, d in pairs if self[a, b]) for a, c in pairs)
        return sum(terms, _ZERO)

    def noise(self, combination: Combination, at_least: float = 0.0) -> Fraction:
        """How long a combination of the columns could be from their rounding errors alone.

        A relative error ε in a source v moves a column that holds vᵈ by dε of itself.
        `at_least` supposes that much error in every input that is not a whole number.
        """
        moves: dict[tuple[str, float], dict[Key, Fraction]] = {}
        absolute = _ZERO
        for key, factor in combination.items():
            rounding = self.raw.rounding.get(key, EXACT)
            absolute += abs(factor) * rounding.absolute
            for name, (power, error) in rounding.sources.items():
                moves.setdefault((name, max(error, at_least)), {})[key] = factor * power
        noise = absolute * square_root(self.raw[ONE, ONE] or self.n)
        lengths = {key: abs(c) * square_root(self.raw[key, key]) for key, c in combination.items()}
        size, computed = sum(lengths.values(), _ZERO), _ZERO
        for (_, error), move in moves.items():
            if error:
                noise += Fraction(error) * square_root(self.raw.square(move))
                # A column that the user computed from the others, as in 0.1*year − 200, has the
                # rounding of the terms that cancelled. Vast ones are mere ill-conditioning.
                if len(move) == 1:
                    computed = max(computed, min(size, 10**4 * lengths[next(iter(move))]))
        return noise + computed / 2**53
