"""Do the data show that a model already spans the sum of some columns? Dummy coding asks."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import reduce
from typing import TYPE_CHECKING

from ..matrix import Matrix
from ..moments import Sums
from ..numeric.products import ONE, Key, Products
from ..numeric.solver import independent
from ..numeric.tolerances import EXACT, ZERO_SQUARE, Rounding

if TYPE_CHECKING:
    from ..fitting.on_sums import SampleSums


def are_spanned(groups: Sequence[Sequence[Key]], columns: Sequence[Key], sums: SampleSums) -> bool:
    """Whether each group's sum is a combination of these columns and the absorbed effects."""
    known = [*(sums.absorbed.dummies if sums.absorbed else ()), *columns]
    totals: dict[Key, Sequence[Key]] = {("total", i): group for i, group in enumerate(groups)}
    parts = {key: [key] for key in (ONE, *known)} | totals
    raw = products = _of_totals(sums.products, parts)
    if sums.absorbed:
        products = _of_totals(sums.absorbed.within, parts, raw)
    # Of a total that is constant within the absorbed groups, only rounding is left.
    left = [key for key in totals if products[key, key] > ZERO_SQUARE * raw[key, key]]
    # Dummies have few partners, and are quicker to eliminate first.
    known.sort(key=lambda key: len(products.partners(key)))
    return set(left).isdisjoint(independent(products, [*known, *left]))


def _of_totals(
    products: Products, parts: Mapping[Key, Sequence[Key]], raw: Products | None = None
) -> Products:
    """The sums of products of new columns, each the total of some old ones that no other has."""
    place = {part: index for index, group in enumerate(parts.values()) for part in group}
    XtX: list[list[Fraction | int]] = [[0] * len(parts) for _ in parts]
    for a in place:
        for b in products.partners(a):
            if b in place:
                XtX[place[a]][place[b]] += products[a, b]
    rounding = {
        key: reduce(Rounding.widest, (products.rounding.get(part, EXACT) for part in group))
        for key, group in parts.items()
    }
    return Products(list(parts), Sums(products.n, Matrix(XtX), [0] * len(parts), 0), rounding, raw)
