"""X'WX for columns of integers, quickly. The speed tricks of the sums live here and nowhere else.

The result is exactly that of `X.T @ X`; the tests hold it to that with `==`.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import compress, repeat
from operator import add, lshift, mul

ROWS_AT_ONCE = 1024  # keeps the packed rows in the processor's cache
Columns = Sequence[list[int]]


def cross_products(columns: Columns, weights: list[int] | None = None) -> list[list[int]]:
    """Entry (i, j) is Σ w × column i × column j.

    >>> cross_products([[1, 1, 1], [0, 1, 2]])
    [[3, 3], [3, 5]]
    """
    weighted = [list(map(mul, weights, column)) for column in columns] if weights else columns
    products = [[0] * len(columns) for _ in columns]
    rest = list(range(len(columns)))
    for i, column in enumerate(weighted):
        sums = _shortcut(column, [columns[j] for j in rest])
        if sums is not None:
            for j, total in zip(rest, sums):
                products[i][j] = products[j][i] = total
            rest.remove(i)
    for i, sums in zip(rest, _packed([weighted[j] for j in rest], [columns[j] for j in rest])):
        for j, total in zip(rest, sums):
            products[i][j] = products[j][i] = total
    return products


def _shortcut(column: list[int], others: Columns) -> list[int] | None:
    """The products of a column of ones, or of mostly zeros such as a dummy, with the others."""
    glance = column[:: len(column) // 61 + 1]
    if glance.count(1) == len(glance) and column.count(1) == len(column):
        return list(map(sum, others))
    if 4 * glance.count(0) < 3 * len(glance):
        return None
    rows = list(compress(range(len(column)), column))
    values = list(filter(None, column))
    return [sum(map(mul, values, map(other.__getitem__, rows))) for other in others]


def _packed(left: Columns, right: Columns) -> Iterator[list[int]]:
    """For each column of `left`, its products with the columns of `right` up to its own place.

    The entries of a row, shifted into slots of one long integer, are all multiplied by a single
    multiplication and summed by a single addition. A slot is wide enough for its final sum.
    """
    if not left:
        return
    length = len(left[0])
    right_bits = _bits(right)
    left_bits = right_bits if all(a is b for a, b in zip(left, right)) else _bits(left)
    width = left_bits + right_bits + length.bit_length() + 1
    totals = [0] * len(left)
    for start in range(0, length, ROWS_AT_ONCE):
        block = slice(start, start + ROWS_AT_ONCE)
        rows = right[0][block]
        for i in range(len(left)):
            if i:
                rows = list(map(add, map(lshift, rows, repeat(width)), right[i][block]))
            totals[i] += sum(map(mul, left[i][block], rows))
    for i, total in enumerate(totals):
        yield _slots(total, width, i + 1)[::-1]


def _bits(columns: Columns) -> int:
    return max(max(map(int.bit_length, column)) for column in columns)


def _slots(packed: int, width: int, count: int) -> list[int]:
    """The signed integers in the slots of `packed`, lowest first."""
    half, mask = 1 << (width - 1), (1 << width) - 1
    values = []
    for _ in range(count):
        packed += half
        values.append((packed & mask) - half)
        packed >>= width
    return values
