"""The products that take a pass over the rows: X'WX, X'Wy, Xb, and x'Ax for each row x.

Each gives exactly what the matrix formula in its docstring gives, and the tests hold it to that
with `==`. They are quicker because they work on whole numbers and skip the zeros of dummies.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from operator import add, mul
from typing import Any

from ..errors import require_same_length
from ..exact import Number, exact, ratio
from ..matrix import Matrix, Vector
from .column import Column, SparseColumn, Values, Variables, column_of, columns_of
from .groups import Groups
from .packing import lower_triangle


def cross_products(X: Variables, weights: Values | None = None) -> Matrix:
    """X.T @ W @ X, where W has the weights on its diagonal.

    >>> cross_products([[1, 1, 1], [0, 1, 2]])
    Matrix([[3, 3], [3, 5]])
    """
    columns = columns_of(X)
    w = None if weights is None else column_of(weights)
    require_same_length("The columns and their weights", *columns, *([] if w is None else [w]))
    if w and w.is_ones():
        w = None
    weights_denominator = w.denominator if w else 1
    products: list[list[Number]] = [[0] * len(columns) for _ in columns]
    for i, j, total in _Layout(columns).sums(w.numerators if w else None):
        denominator = columns[i].denominator * columns[j].denominator * weights_denominator
        if total:
            products[i][j] = products[j][i] = _over(total, denominator)
    return Matrix(products)


def products_with(X: Variables, y: Values, weights: Values | None = None) -> Vector:
    """X.T @ W @ y.

    >>> print(*products_with([[1, 1, 1], [0, 1, 2]], [1, 2, 4]))
    7 10
    """
    columns = columns_of(X)
    wy = column_of(y) if weights is None else column_of(y).as_exact() * weights
    require_same_length("The columns in a product", *columns, wy)
    products = []
    for x in columns:
        if x.is_ones():
            total = sum(wy.numerators)
        elif (entries := x.sparse_entries()) is not None:
            total = sum(value * wy.numerators[row] for row, value in entries.items())
        else:
            total = sum(map(mul, x.numerators, wy.numerators))
        denominator = x.denominator * wy.denominator
        products.append(_over(total, denominator))
    return products


def combination(X: Variables, b: Vector) -> Column:
    """X @ b: the sum of the columns, each times its coefficient. X must have a column."""
    columns = columns_of(X)
    require_same_length("The columns and their coefficients", columns, b)
    factors = column_of([ratio(value, x.denominator) for x, value in zip(columns, exact(b))])
    terms = list(zip(columns, factors.numerators))
    total = [0] * len(columns[0])
    if columns[0].is_ones():
        total = [terms.pop(0)[1]] * len(total)
    for x, factor in terms:
        if not factor:
            continue
        entries = x.sparse_entries()
        if entries is None:
            total = [so_far + factor * value for so_far, value in zip(total, x.numerators)]
        else:
            for row, value in entries.items():
                total[row] += factor * value
    return Column(total, factors.denominator)


def quadratic_forms(X: Variables, A: Matrix) -> Column:
    """x @ A @ x for each row x of X. A must be symmetric."""
    if isinstance(X, Deviations):
        return X.quadratic_forms(A)
    columns = columns_of(X)
    layout = _Layout(columns)
    dense, by_row = layout.dense, layout.sparse_by_row()
    pairs = {(i, j) for place, i in enumerate(dense) for j in dense[: place + 1]}
    pairs |= {(i, j) for i in layout.sparse for j in (i, *dense)}
    pairs |= {(i, j) for cells in by_row.values() for i, _ in cells for j, _ in cells if j < i}

    def per_whole_unit(i: int, j: int) -> Number:
        """An entry off the diagonal stands for its mirror image too."""
        [entry] = exact([A[i, j]])
        units = columns[i].denominator * columns[j].denominator
        return ratio(entry if i == j else 2 * entry, units)

    scaled = column_of([per_whole_unit(i, j) for i, j in pairs])
    factor = dict(zip(pairs, scaled.numerators))
    whole = [Column(columns[j].numerators) for j in dense]
    total = [0] * len(columns[0])
    for count, i in enumerate(dense, 1):
        inner = combination(whole[:count], [factor[i, j] for j in dense[:count]])
        total = list(map(add, total, map(mul, inner.numerators, columns[i].numerators)))
    for row, cells in by_row.items():
        partners = [(j, columns[j].numerators[row]) for j in dense]
        for i, value in cells:
            partners.append((i, value))
            total[row] += value * sum(factor[i, j] * other for j, other in partners)
    return Column(total, scaled.denominator)


class Deviations(Sequence[Column]):
    """Columns less a value for each group, held apart because a dummy's deviations are dense."""

    def __init__(self, X: Sequence[Column], per_group: Sequence[Column], groups: Groups) -> None:
        self._X, self._per_group, self._groups = X, list(map(_compact, per_group)), groups

    def __len__(self) -> int:
        return len(self._X)

    def __getitem__(self, j: Any) -> Any:
        return self._X[j] - self._groups.by_row(self._per_group[j])

    def quadratic_forms(self, A: Matrix) -> Column:
        """(x − m)'A(x − m) = x'Ax − 2x'Am + m'Am, in which Am is the same for a whole group."""
        x_A_m, m_A_m = [], Column.constant(0, len(self._groups))
        for x, m, row in zip(self._X, self._per_group, A):
            A_m = combination(self._per_group, row)
            m_A_m += m * A_m
            x_A_m.append(self._times_by_row(x, A_m))
        twice_x_A_m = combination(x_A_m, [2] * len(self))
        return quadratic_forms(self._X, A) - twice_x_A_m + self._groups.by_row(m_A_m)

    def _times_by_row(self, x: Column, per_group: Column) -> Column:
        entries, numbers = x.sparse_entries(), self._groups.numbers
        if entries is None:
            return x.as_exact() * self._groups.by_row(per_group)
        factors = per_group.numerators
        products = {row: value * factors[numbers[row]] for row, value in entries.items()}
        return SparseColumn(products, len(x), x.denominator * per_group.denominator)


def _compact(x: Column) -> Column:
    entries = x.sparse_entries()
    return x.as_exact() if entries is None else SparseColumn(entries, len(x), x.denominator)


def _over(total: Number, denominator: int) -> Number:
    """A whole number stays an int, which is quicker to compute with than a Fraction."""
    return ratio(total, denominator) if denominator > 1 else total


class _Layout:
    """Which of some columns are dense, and the nonzero entries of the others."""

    def __init__(self, columns: Sequence[Column]) -> None:
        self.columns = columns
        self.dense: list[int] = []
        self.sparse: dict[int, dict[int, int]] = {}
        for j, x in enumerate(columns):
            entries = x.sparse_entries()
            if entries is None:
                self.dense.append(j)
            else:
                self.sparse[j] = entries

    def sparse_by_row(self) -> dict[int, list[tuple[int, int]]]:
        """For each row, the sparse columns that are not zero in it, and their numerators."""
        by_row = defaultdict(list)
        for j, entries in self.sparse.items():
            for row, value in entries.items():
                by_row[row].append((j, value))
        return by_row

    def sums(self, weights: list[int] | None) -> Iterator[tuple[int, int, int]]:
        """(i, j, Σ w xᵢ xⱼ) of the numerators, for each pair of columns that share a row."""
        dense = [self.columns[j] for j in self.dense]
        if dense:
            bits = [x.bits_bound for x in dense]
            for i, j, total in lower_triangle([x.numerators for x in dense], weights, bits):
                yield self.dense[i], self.dense[j], total
        for i, entries in self.sparse.items():
            weighted = list(entries.values())
            if weights:
                weighted = list(map(mul, weighted, map(weights.__getitem__, entries)))
            yield i, i, sum(map(mul, weighted, entries.values()))
            for j, x in zip(self.dense, dense):
                yield i, j, sum(map(mul, weighted, map(x.numerators.__getitem__, entries)))
        yield from self._sums_among_sparse(weights)

    def _sums_among_sparse(self, weights: list[int] | None) -> Iterator[tuple[int, int, int]]:
        all_entries = self.sparse.values()
        if len(set().union(*all_entries)) == sum(map(len, all_entries)):
            return  # no row is in two of them, as with the dummies of one category
        totals = {i: defaultdict[int, int](int) for i in self.sparse}
        for row, cells in self.sparse_by_row().items():
            for count, (i, value) in enumerate(cells):
                weighted, with_i = value * weights[row] if weights else value, totals[i]
                for j, other in cells[:count]:
                    with_i[j] += weighted * other
        for i, with_i in totals.items():
            for j, total in with_i.items():
                yield i, j, total
