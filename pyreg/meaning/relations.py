"""Is one column a power, a product or the log of others, up to the digits that were written?

Trying every pair of columns in every row would take too long in a wide model. So a few rows first
rule out nearly all pairs, and only the rest are tried row by row, until a row fails.
"""

from __future__ import annotations

import math
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import compress, islice, repeat
from operator import truediv
from typing import NamedTuple

from ..numeric.column import Column
from ..numeric.tolerances import MOST_ROUNDING, MOST_ROUNDING_OF_A_FEW, SEVEN_DIGITS

HIGHEST_POWER = 6
_PROBES = 12  # the rows that are looked at first
_A_FEW = 8  # with fewer distinct values than this, a loose match could be chance
_SINGLE_PRECISION = 2 * SEVEN_DIGITS  # of a column and of what it was made from


class Product(NamedTuple):
    """`scale` times the columns with these keys, of which a power has one several times."""

    keys: list[str]
    scale: float


class Target:
    """A column that may have been made from others. `probes` are a few rows where it is not 0."""

    def __init__(self, column: Column) -> None:
        self._column, values = column, column.numerators
        self.probes = _spread_out(range(len(values)))
        if not all(values[row] for row in self.probes):
            self.probes = _spread_out(list(compress(range(len(values)), values)))
        row_by_size = {abs(values[row]): row for row in self.probes}
        self._by_size = [row_by_size[size] for size in sorted(row_by_size, reverse=True)]
        self._share = MOST_ROUNDING if len(row_by_size) >= _A_FEW else MOST_ROUNDING_OF_A_FEW
        spread = max(row_by_size, default=0) - min(row_by_size, default=0)
        self._most_rounding = self._share * (spread / column.denominator)

    def products(self, others: Mapping[str, Column]) -> Iterator[Product]:
        """Each way in which it is a power of one column or a product of two, to a round scale."""
        if not self.probes:
            return
        for keys in self._likely_factors(others):
            factors = [others[key] for key in keys]
            scale = self._scale(factors)
            if scale and self._is_product(factors, scale):
                yield Product(keys, scale)

    def _likely_factors(self, others: Mapping[str, Column]) -> Iterator[list[str]]:
        """If z = c·a·b, then between two rows log z moves by as much as log a and log b together.

        That is asked of the row where z is largest and two others, in which rounding matters least.
        """
        top, middle = self._by_size[0], len(self._by_size) // 2
        second, third = self._by_size[(middle + 1) // 2], self._by_size[middle]

        def moves(column: Column) -> tuple[float, float]:
            logs = [math.log(abs(column.numerators[row])) for row in (top, second, third)]
            return logs[0] - logs[1], logs[0] - logs[2]

        u, v = moves(self._column)
        margin = 10 * _SINGLE_PRECISION + MOST_ROUNDING * min(1, 4 * v)
        found = sorted(
            (*moves(column), key)
            for key, column in others.items()
            if all(map(column.numerators.__getitem__, self.probes))  # no factor of z is 0 there
        )
        for u_a, v_a, a in found:
            power = round(v / v_a) if v_a else 0
            if 2 <= power <= HIGHEST_POWER and abs(u - power * u_a) <= power * margin:
                yield [a] * power
        firsts = [first for first, _, _ in found]
        for place, (u_a, v_a, a) in enumerate(found):
            start = bisect_left(firsts, u - u_a - margin, place + 1)
            end = bisect_right(firsts, u - u_a + margin)
            for _, v_b, b in found[start:end]:
                if abs(v - v_a - v_b) <= margin and self._is_near_product(others[a], others[b]):
                    yield [a, b]

    def _is_near_product(self, first: Column, second: Column) -> bool:
        """Roughly, at any scale, and in a few rows. Dummies and small counts mostly fail here."""
        z, a, b, top = (
            self._column.numerators,
            first.numerators,
            second.numerators,
            self._by_size[0],
        )
        z_top, product_top = z[top], a[top] * b[top]
        largest_gap = abs(z_top * product_top) // 5
        for row in self._some_rows:
            if abs(z[row] * product_top - z_top * a[row] * b[row]) > largest_gap:
                return False
        return True

    @cached_property
    def _some_rows(self) -> list[int]:
        """First some where the column is 0, since the probes say nothing of those."""
        zeros = (row for row, value in enumerate(self._column.numerators) if not value)
        return [*islice(zeros, _PROBES), *self.probes]

    def _scale(self, factors: Sequence[Column]) -> float | None:
        """The round number, such as 1, 2 or 1/100, that best turns their product into it."""
        row = self._by_size[0]
        product = math.prod(_at(x, row) for x in factors)
        scale = _at(self._column, row) / product
        choices = _to_one_digit(scale), 1 / _to_one_digit(1 / scale)
        nearest = min(choices, key=lambda choice: abs(choice - scale))
        if nearest != 1 and len(self._by_size) < 3:  # some scale fits one value, and often two
            return None
        return nearest

    def _is_product(self, factors: Sequence[Column], scale: float) -> bool:
        are_whole = [x.denominator == 1 for x in factors]
        for value, *parts in zip(*map(_floats, [self._column, *factors])):
            expected = scale * math.prod(parts)
            gap = abs(value - expected) - _SINGLE_PRECISION * abs(value)
            if gap <= 0:
                continue
            before_rounding = [
                abs(part) if is_whole else abs(part) + _half_of_last_digit(part)
                for part, is_whole in zip(parts, are_whole)
            ]
            inherited = abs(scale) * math.prod(before_rounding) - abs(expected)
            if gap > min(self._most_rounding, _half_of_last_digit(value) + inherited):
                return False
        return True

    def centre_of_square(self, x: Column) -> float | None:
        """The c for which it is about a multiple of (x − c)² in the probes, if there is one."""
        if len(self._by_size) < _A_FEW:
            return None
        z, top = self._column, self._by_size[0]
        ordered = sorted(self.probes, key=x.numerators.__getitem__)
        rows = ordered[0], ordered[len(ordered) // 2], ordered[-1]
        x0, x1, x2 = (_at(x, row) for row in rows)
        if not x0 < x1 < x2:
            return None
        z0, z1, z2 = (_at(z, row) for row in rows)
        slope = (z1 - z0) / (x1 - x0)
        bend = ((z2 - z1) / (x2 - x1) - slope) / (x2 - x0)
        if not bend:
            return None
        centre = (x0 + x1 - slope / bend) / 2
        margin = MOST_ROUNDING * abs(_at(z, top))
        gaps = (_at(z, row) - bend * (_at(x, row) - centre) ** 2 for row in self.probes)
        return centre if all(abs(gap) <= margin for gap in gaps) else None

    def centres_of_product(self, x: Column, w: Column) -> tuple[float, float] | None:
        """The c and d for which it is about (x − c)(w − d) in a few rows, if there are any.

        Less xw, that product is the plane cd − dx − cw. Three rows that lie far apart fix a plane.
        """
        if len(self._by_size) < _A_FEW:
            return None
        z = self._column
        points = [(_at(x, row), _at(w, row), _at(z, row)) for row in self._some_rows]
        (x0, w0, z0), (x1, w1, z1) = min(points), max(points)

        def area(third: tuple[float, float, float]) -> float:
            return (x1 - x0) * (third[1] - w0) - (third[0] - x0) * (w1 - w0)

        x2, w2, z2 = third = max(points, key=lambda point: abs(area(point)))
        if not area(third):
            return None
        plane0, plane1, plane2 = z0 - x0 * w0, z1 - x1 * w1, z2 - x2 * w2
        c = ((x2 - x0) * (plane1 - plane0) - (x1 - x0) * (plane2 - plane0)) / area(third)
        d = ((w1 - w0) * (plane2 - plane0) - (w2 - w0) * (plane1 - plane0)) / area(third)
        margin = MOST_ROUNDING * abs(_at(z, self._by_size[0]))
        gaps = (z_i - (x_i - c) * (w_i - d) for x_i, w_i, z_i in points)
        return (c, d) if all(abs(gap) <= margin for gap in gaps) else None

    def is_log_of_one_plus(self, x: Column) -> bool:
        """The usual way to log a variable that has zeros."""
        if len(self._by_size) < 3:
            return False
        pairs = zip(_floats(self._column), _floats(x))
        return all(is_log(value, 1 + other, 1.0, self._most_rounding) for value, other in pairs)

    def is_zero_or_copy_of(self, x: Column) -> bool:
        """Judged by the probes. A dummy does not count, as one often lies within another."""
        z = self._column
        return len(self._by_size) > 2 and all(
            z.numerators[row] * x.denominator == x.numerators[row] * z.denominator
            for row in self.probes
        )

    def is_log_of(self, x: Column, natural_logs: float) -> bool:
        """To the base whose natural logarithm is given."""
        pairs = zip(_floats(self._column), _floats(x))
        return all(
            is_log(value, other, natural_logs, self._most_rounding) for value, other in pairs
        )


def is_log(value: float, x: float, natural_logs: float, most_rounding: float) -> bool:
    """Whether one number is the log of another, if both may have been rounded."""
    if x <= 0:
        return False
    gap = abs(value - math.log(x) / natural_logs) - _SINGLE_PRECISION * max(1, abs(value))
    if gap <= 0:
        return True
    return gap <= most_rounding and gap <= _half_of_last_digit(value) + _half_of_last_digit(x) / x


def _spread_out(rows: Sequence[int]) -> Sequence[int]:
    return rows[:: len(rows) // _PROBES + 1]


def _at(column: Column, row: int) -> float:
    return column.numerators[row] / column.denominator


def _floats(column: Column) -> Iterator[float]:
    """One at a time, since most trials end in their first row."""
    return map(truediv, column.numerators, repeat(column.denominator))


def _to_one_digit(value: float) -> float:
    return float(f"{value:.0e}")


def _half_of_last_digit(value: float) -> float:
    """The most by which rounding can have moved a number, if it was written as it now prints.

    >>> _half_of_last_digit(3.25), _half_of_last_digit(1200.0)
    (0.005, 50.0)
    """
    digits, exponent = f"{abs(value):.6e}".split("e")
    decimals = len(digits.rstrip("0").partition(".")[2])
    return 10.0 ** (int(exponent) - decimals) / 2
