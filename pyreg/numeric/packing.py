"""X'WX for columns of integers, quickly. The speed tricks of the sums live here and nowhere else.

The result is exactly that of `X.T @ X`; the tests hold it to that with `==`.
"""

from __future__ import annotations

import math
import struct
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import accumulate, compress
from operator import countOf, itemgetter, mul

ROWS_AT_ONCE = 512  # keeps the packed rows in the processor's cache
WIDEST_SLOT = 600  # bits, past which multiplying the slots' padding costs more than packing saves
_BYTES = bytes(range(256))
_WITHOUT_SIGN = _BYTES[:128] * 2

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
        if is_sparse(column):
            record(i, rest, _sparse(column, [columns[j] for j in rest]))
            rest.remove(i)
    # The intercept's column needs no multiplication, so it is kept out of the packing.
    has_ones = len(rest) > 1 and not weights and countOf(columns[rest[0]], 1) == len(columns[0])
    sizes = {j: (bits and bits[j]) or most_bits(columns[j]) for j in rest[has_ones:]}
    dense = sorted(sizes, key=sizes.__getitem__)  # the first are multiplied most often
    if dense:
        room = sizes[dense[-1]] + most_bits(weights or ()) + len(columns[0]).bit_length() + 1
        widths = [sizes[j] + room for j in dense]
        left, right = [weighted[j] for j in dense], [columns[j] for j in dense]
        is_narrow = widths[-1] < WIDEST_SLOT
        *rows, totals = _packed(left, right, widths) if is_narrow else _plain(left, right)
        for place, i in enumerate(dense):
            record(i, dense[: place + 1], rows[place])
        if has_ones:
            record(rest[0], [rest[0], *dense], [len(columns[0]), *totals])
    return products


def is_sparse(column: list[int]) -> bool:
    """Whether it is mostly zeros, at a glance. A wrong answer costs only time."""
    glance = column[:: len(column) // 31 + 1]
    return 4 * glance.count(0) >= 3 * len(glance)


def most_bits(values: Iterable[int]) -> int:
    return max(map(int.bit_length, values), default=0)


def exponent_range(values: Sequence[float]) -> tuple[int, int]:
    """Powers of two between which the sizes of the finite, nonzero values lie, with little slack.

    In single precision, a value's first byte has its sign and all but the last bit of its exponent,
    and bytes are searched many times faster than floats.

    >>> exponent_range([0.0, -0.75, 1e3]), exponent_range([1e-300, 1.0])
    ((-2, 11), (-997, 1))
    """
    with suppress(OverflowError):
        firsts = struct.pack(f"<{len(values)}f", *values)[3::4].translate(_WITHOUT_SIGN)
        found = _BYTES.translate(None, _BYTES.translate(None, firsts))  # each once, in order
        if found[0] or firsts.count(0) == values.count(0.0):  # so none was too small to show
            return 2 * found.lstrip(b"\0")[0] - 128, 2 * found[-1] - 125
    sizes = list(map(abs, filter(None, values)))
    return math.frexp(min(sizes))[1] - 1, math.frexp(max(sizes))[1]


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


def _packed(left: Columns, right: Columns, widths: list[int]) -> Iterator[list[int]]:
    """The same, in about half the time.

    The entries of a row, shifted into slots of one long integer, are all multiplied by a single
    multiplication and summed by a single addition. A slot's width is room for its final sum.
    """
    count, starts = len(left), [0, *accumulate(widths)]
    stride = 1 + count // 24  # long rows are costly to copy, so they grow by several slots at once
    totals = [0] * (count + 1)
    for start in range(0, len(left[0]), ROWS_AT_ONCE):
        block = slice(start, start + ROWS_AT_ONCE)
        rows: list[int] = []
        for first in range(0, count, stride):
            group = range(first, min(first + stride, count))
            more: list[int] = []
            for j in group:
                more = _appended(more, right[j][block], starts[j] - starts[first])
            rows = _appended(rows, more, starts[first])
            for i in group:
                totals[i] += sum(map(mul, left[i][block], rows))
        totals[count] += sum(rows)
    for i, total in enumerate(totals):
        yield _slots(total, widths[: i + 1])


def _appended(rows: list[int], values: list[int], shift: int) -> list[int]:
    return [row + (value << shift) for row, value in zip(rows, values)] if rows else values


def _slots(packed: int, widths: list[int]) -> list[int]:
    """The signed integers in the slots of `packed`, lowest first."""
    values = []
    for width in widths:
        half = 1 << width - 1
        packed += half
        values.append((packed & 2 * half - 1) - half)
        packed >>= width
    return values
