"""X'WX for columns of integers, quickly. The speed tricks of the sums live here and nowhere else.

The result is exactly that of `X.T @ X`; the tests hold it to that with `==`.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import compress
from operator import countOf, itemgetter, mul

ROWS_AT_ONCE = 1024  # keeps the packed rows in the processor's cache
WIDEST_SLOT = 600  # bits, past which multiplying the slots' padding costs more than packing saves
Columns = Sequence[list[int]]


def cross_products(
    columns: Columns, weights: list[int] | None = None, bits: Sequence[int] = ()
) -> list[list[int]]:
    """Entry (i, j) is Σ w × column i × column j. `bits` bounds each column's size, where known.

    >>> cross_products([[1, 1, 1], [0, 1, 2]])
    [[3, 3], [3, 5]]
    """
    weighted = [list(map(mul, weights, column)) for column in columns] if weights else columns
    products = [[0] * len(columns) for _ in columns]

    def record(i: int, others: Iterable[int], sums: Iterable[int]) -> None:
        for j, total in zip(others, sums):
            products[i][j] = products[j][i] = total

    rest = list(range(len(columns)))
    for i, column in enumerate(weighted):
        glance = column[:: len(column) // 31 + 1]
        if 4 * glance.count(0) >= 3 * len(glance):
            record(i, rest, _sparse(column, [columns[j] for j in rest]))
            rest.remove(i)
    # The intercept's column needs no multiplication, so it is kept out of the packing.
    has_ones = len(rest) > 1 and not weights and countOf(columns[rest[0]], 1) == len(columns[0])
    dense = rest[has_ones:]
    if dense:
        largest = max((bits and bits[j]) or most_bits(columns[j]) for j in dense)
        width = 2 * largest + most_bits(weights or ()) + len(columns[0]).bit_length() + 1
        left, right = [weighted[j] for j in dense], [columns[j] for j in dense]
        *rows, totals = _packed(left, right, width) if width < WIDEST_SLOT else _plain(left, right)
        for place, i in enumerate(dense):
            record(i, dense[: place + 1], rows[place])
        if has_ones:
            record(rest[0], rest, [len(columns[0]), *totals])
    return products


def most_bits(values: Iterable[int]) -> int:
    return max(map(int.bit_length, values), default=0)


def _sparse(column: list[int], others: Columns) -> list[int]:
    """The products of a column of mostly zeros, such as a dummy, with the others."""
    rows = list(compress(range(len(column)), column))
    if len(rows) < 2:
        return [sum(column[row] * other[row] for row in rows) for other in others]
    pick = itemgetter(*rows)
    values = pick(column)
    if values.count(1) == len(values):
        return [sum(pick(other)) for other in others]
    return [sum(map(mul, values, pick(other))) for other in others]


def _plain(left: Columns, right: Columns) -> Iterator[list[int]]:
    """Each column of `left` times those of `right` up to its place; last, the sums of `right`."""
    for i, column in enumerate(left):
        yield [sum(map(mul, column, other)) for other in right[: i + 1]]
    yield list(map(sum, right))


def _packed(left: Columns, right: Columns, width: int) -> Iterator[list[int]]:
    """The same, perhaps with some products to spare.

    The entries of a row, shifted into slots of one long integer, are all multiplied by a single
    multiplication and summed by a single addition. A slot is `width` bits: room for its final sum.
    """
    count = len(left)
    stride = 1 + count // 24  # long rows are costly to shift, so they grow by several slots at once
    totals = [0] * (count + 1)
    for start in range(0, len(left[0]), ROWS_AT_ONCE):
        block = slice(start, start + ROWS_AT_ONCE)
        rows: list[int] = []
        for first in range(0, count, stride):
            more: list[int] = []
            for column in right[first : first + stride]:
                more = _appended(more, column[block], width)
            rows = _appended(rows, more, width * min(stride, count - first))
            for i in range(first, min(first + stride, count)):
                totals[i] += sum(map(mul, left[i][block], rows))
        totals[count] += sum(rows)
    for i, total in enumerate(totals):
        yield _slots(total, width, min(i - i % stride + stride, count))[::-1]


def _appended(rows: list[int], values: list[int], shift: int) -> list[int]:
    return [(row << shift) + value for row, value in zip(rows, values)] if rows else values


def _slots(packed: int, width: int, count: int) -> list[int]:
    """The signed integers in the slots of `packed`, lowest first."""
    half, mask = 1 << (width - 1), (1 << width) - 1
    values = []
    for _ in range(count):
        packed += half
        values.append((packed & mask) - half)
        packed >>= width
    return values
