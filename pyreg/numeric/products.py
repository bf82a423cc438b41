"""Sums whose columns have keys.

Keys let blocks of rows add up even if each holds other dummies, and let any column serve as the
response to any others.
"""

from __future__ import annotations

from collections.abc import Hashable, Mapping, Sequence
from fractions import Fraction
from typing import Any, TypeAlias

from ..descriptive import centred_products
from ..exact import square_root
from ..matrix import Matrix
from ..moments import Sums, sums_of_products
from .column import Column
from .tolerances import EXACT, MOST_CANCELLATION, Rounding

Key: TypeAlias = Hashable
Combination: TypeAlias = Mapping[Any, Fraction]  # for each column's key, its factor
ONE: Key = ((), ())  # the column of ones
RESPONSE: Key = "response"
_ZERO = Fraction(0)


class Products:
    """`products[a, b]` is Σ w a b. `keys` names the columns of X; y has the key RESPONSE.

    A column that the rows lack, such as the dummy of an absent level, counts as zero.

    If these are sums of deviations from group means, `raw` has those of the values themselves: a
    value's input rounding goes with its full size, not with its distance from a mean.
    """

    def __init__(
        self,
        keys: Sequence[Key],
        sums: Sums,
        rounding: Mapping[Key, Rounding],
        raw: Products | None = None,
    ) -> None:
        self.keys, self.all_sums, self.rounding, self._raw = tuple(keys), sums, rounding, raw
        self.n: int = sums.n
        rows = [(*row, xy) for row, xy in zip(sums.XtX, sums.Xty)] + [(*sums.Xty, sums.yty)]
        self._rows = dict(zip((*keys, RESPONSE), rows))
        self._places = {key: place for place, key in enumerate(self._rows)}

    @staticmethod
    def of(y: Column, X: Mapping[Any, Column], weights: Column | None = None) -> Products:
        rounding = {key: x.rounding for key, x in X.items()} | {RESPONSE: y.rounding}
        return Products(list(X), sums_of_products(list(X.values()), y, weights), rounding)

    @property
    def raw(self) -> Products:
        return self._raw or self

    @property
    def total_weight(self) -> Fraction:
        """Σw, which without weights is n."""
        return self.raw[ONE, ONE] or Fraction(self.n)

    def __getitem__(self, pair: tuple[Key, Key]) -> Fraction:
        a, b = pair
        if a not in self._places or b not in self._places:
            return _ZERO
        total: Fraction | int = self._rows[a][self._places[b]]
        return Fraction(total) if isinstance(total, int) else total

    def centred(self, a: Key, b: Key) -> Fraction:
        """The same sum for the two columns' deviations from their means."""
        return Fraction(centred_products(self[ONE, ONE], self[ONE, a], self[ONE, b], self[a, b]))

    def __add__(self, other: Products) -> Products:
        keys = list(dict.fromkeys(self.keys + other.keys))
        rounding = {
            key: self.rounding.get(key, EXACT).widest(other.rounding.get(key, EXACT))
            for key in (*keys, RESPONSE)
        }
        return Products(keys, self.sums(keys) + other.sums(keys), rounding)

    def matrix(self, keys: Sequence[Key]) -> Matrix:
        places = [self._places.get(key) for key in keys]
        rows = (self._rows.get(key) for key in keys)
        return Matrix([0 if j is None or row is None else row[j] for j in places] for row in rows)

    def sums(self, xs: Sequence[Key], y: Key = RESPONSE) -> Sums:
        """What the chapters need for a regression of y on the xs."""
        return Sums(self.n, self.matrix(xs), [self[x, y] for x in xs], self[y, y])

    def partners(self, key: Key) -> list[Key]:
        """The columns whose sum of products with this one is not zero."""
        return [other for other, total in zip(self._places, self._rows.get(key, ())) if total]

    def square(self, combination: Combination) -> Fraction:
        """The sum of squares of a combination of the columns."""
        pairs = combination.items()
        terms = (c * sum(d * self[a, b] for b, d in pairs if self[a, b]) for a, c in pairs)
        return sum(terms, _ZERO)

    def input_rounding(self, combination: Combination, at_least: float = 0.0) -> Fraction:
        """How long a combination of the columns could be from their input rounding alone.

        A relative error ε in a source v moves a column that holds vᵈ by dε of itself.
        `at_least` supposes that much error in every input that is not a whole number.
        """
        raw, absolute = self.raw, _ZERO
        moves: dict[tuple[str, float], dict[Key, Fraction]] = {}  # by source and its error
        for key, factor in combination.items():
            rounding = raw.rounding.get(key, EXACT)
            absolute += abs(factor) * rounding.absolute
            for name, (power, error) in rounding.sources.items():
                moves.setdefault((name, max(error, at_least)), {})[key] = factor * power
        bound = absolute * square_root(self.total_weight)
        lengths = {key: abs(c) * square_root(raw[key, key]) for key, c in combination.items()}
        all_terms, cancelled = sum(lengths.values(), _ZERO), _ZERO
        for (_, error), move in moves.items():
            if not error:
                continue
            bound += Fraction(error) * square_root(raw.square(move))
            if len(move) == 1:  # a column that may have been computed from the others
                [key] = move
                cancelled = max(cancelled, min(all_terms, MOST_CANCELLATION * lengths[key]))
        return bound + cancelled / 2**53  # one rounding to a float of the terms that cancelled
