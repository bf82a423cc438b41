"""X'WX for dense columns of integers, quickly, by packing each row into one long integer.

The result is exactly that of `X.T @ X`; the tests hold it to that with `==`.
"""

from __future__ import annotations

import math
import struct
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import accumulate
from operator import countOf, mul

ROWS_AT_ONCE = 512  # keeps the packed rows in the processor's cache
WIDEST_SLOT = 600  # bits, past which multiplying the slots' padding costs more than packing saves
_BYTES = bytes(range(256))
_WITHOUT_SIGN = _BYTES[:128] * 2

Integers = Sequence[list[int]]


def lower_triangle(
    columns: Integers, weights: list[int] | None, known_bits: Sequence[int]
) -> Iterator[tuple[int, int, int]]:
    """(i, j, Σ w × column i × column j), once for each pair. A known size of 0 means unknown.

    >>> sorted(lower_triangle([[1, 1, 1], [0, 1, 2]], None, [0, 0]))
    [(0, 0, 3), (1, 0, 3), (1, 1, 5)]
    """
    n, order = len(columns[0]), list(range(len(columns)))
    # The intercept's column needs no multiplication, so it is kept out of the packing.
    has_ones = len(columns) > 1 and countOf(columns[0], 1) == n
    if has_ones:
        order.remove(0)
    widths = _slot_widths(columns, order, weights, known_bits)
    if widths:
        order.sort(key=widths.__getitem__)  # the first are multiplied most often
    right = [columns[j] for j in order]
    left = [list(map(mul, weights, column)) for column in right] if weights else right
    if widths:
        *rows, totals = _packed(left, right, [widths[j] for j in order])
    else:
        *rows, totals = _plain(left, right)
    for i, row in zip(order, rows):
        for j, total in zip(order, row):
            yield i, j, total
    if has_ones:
        yield 0, 0, sum(weights) if weights else n
        for i, total in zip(order, map(sum, left) if weights else totals):
            yield i, 0, total


def _slot_widths(
    columns: Integers, used: list[int], weights: list[int] | None, known_bits: Sequence[int]
) -> dict[int, int] | None:
    """The bits that each column's sums need, or None where packing is no use."""
    try:
        bits = {j: known_bits[j] or most_bits(columns[j]) for j in used}
        room = max(bits.values()) + most_bits(weights or ()) + len(columns[0]).bit_length() + 1
    except TypeError:  # the entries are symbols or floats
        return None
    if max(bits.values()) + room >= WIDEST_SLOT:
        return None
    return {j: size + room for j, size in bits.items()}


def most_bits(values: Iterable[int]) -> int:
    return max(map(int.bit_length, values), default=0)


def exponent_range(values: Sequence[float]) -> tuple[int, int]:
    """Two close powers of two between which the sizes of the finite, nonzero values lie.

    In single precision, a value's first byte has its sign and all but the last bit of its exponent,
    and bytes are searched many times faster than floats.

    >>> exponent_range([0.0, -0.75, 1e3]), exponent_range([1e-300, 1.0])
    ((-2, 11), (-997, 1))
    """
    with suppress(OverflowError):
        firsts = struct.pack(f"<{len(values)}f", *values)[3::4].translate(_WITHOUT_SIGN)
        absent = _BYTES.translate(None, firsts)
        found = _BYTES.translate(None, absent)  # each first byte once, in rising order
        # A first byte of 0 must come from a true zero, not from a value too small to show.
        if found[0] or firsts.count(0) == values.count(0.0):
            return 2 * found.lstrip(b"\0")[0] - 128, 2 * found[-1] - 125
    sizes = list(map(abs, filter(None, values)))
    return math.frexp(min(sizes))[1] - 1, math.frexp(max(sizes))[1]


def _plain(left: Integers, right: Integers) -> Iterator[list[int]]:
    """Each column of `left` times those of `right` up to its place; last, the sums of `right`."""
    for i, column in enumerate(left):
        yield [sum(map(mul, column, other)) for other in right[: i + 1]]
    yield list(map(sum, right))


def _packed(left: Integers, right: Integers, widths: list[int]) -> Iterator[list[int]]:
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
