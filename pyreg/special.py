"""How is the area under a density computed, when no formula gives it?

You may skip this chapter. The next finds probabilities as areas under curves, called densities, and
this one does its arithmetic. Two integrals serve: the incomplete beta for t and F, and the
incomplete gamma for chi-squared and the normal. Each is a simple factor times a series or a
continued fraction, which converges quickly at one end of the curve, or tail. We compute that tail
and take the other from 1, so that a tiny probability is never the difference of two large ones.

The expansions are formulas 8.17.22, 8.7.1 and 8.9.2 of NIST's Digital Library of Mathematical
Functions. In them, B(a, b) and Γ(a) are the constants that make the whole area 1.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

from .exact import Number
from .guard_digits import exp, log, log1p, log_beta, log_gamma, tolerance


class Areas(NamedTuple):
    """The probability on each side of a point z, and z times the density there."""

    below: Number
    above: Number
    slope: Number  # the rate at which `below` grows with log z


def continued_fraction(first: Number, terms: Iterator[tuple[Number, Number]]) -> Number:
    """first + a₁/(b₁ + a₂/(b₂ + …)) for the pairs (a, b), by Lentz's method.

    Cutting the fraction off one level deeper multiplies its value by c/d, where c and d obey the
    same short recurrence. We stop when that factor is 1.

    >>> from itertools import repeat
    >>> round(continued_fraction(1.0, repeat((1.0, 2.0))) ** 2, 12)  # 1 + 1/(2 + 1/(2 + …)) = √2
    2.0
    """
    small = tolerance(first)
    a, d = next(terms)
    c = d + a / first
    value = first * c / d
    for a, b in terms:
        # The next level divides by c and d, so a zero gives way to a tiny number.
        c, d = (b + a / c) or small, (b + a / d) or small
        factor = c / d
        value *= factor
        if -small < factor - 1 < small:
            break
    return value


def incomplete_beta(a: Number, b: Number, odds: Number) -> Areas:
    """The areas under xᵃ⁻¹(1 − x)ᵇ⁻¹ / B(a, b) on each side of the x with x/(1 − x) = odds.

    Given the odds we know both x and 1 − x to full precision, however near to 0 either is.

    >>> round(incomplete_beta(2.0, 1.0, odds=1.0).below, 12)  # the density 2x, up to ½
    0.25
    """
    x, rest = odds / (1 + odds), 1 / (1 + odds)
    front = exp(-a * log1p(1 / odds) - b * log1p(odds) - log_beta(a, b))  # xᵃ(1 − x)ᵇ / B(a, b)
    if x < (a + 1) / (a + b + 2):
        below = front / _beta_fraction(a, b, x)
        return Areas(below, 1 - below, front)
    above = front / _beta_fraction(b, a, rest)
    return Areas(1 - above, above, front)


def _beta_fraction(a: Number, b: Number, x: Number) -> Number:
    """The beta's continued fraction, with its levels taken two at a time."""

    def terms() -> Iterator[tuple[Number, Number]]:
        odd = -(a + b) * x / (a + 1)
        for m in count(1):
            s = a + 2 * m
            even = m * (b - m) * x / ((s - 1) * s)
            top = -odd * even
            odd = -(a + m) * (a + b + m) * x / (s * (s + 1))
            yield top, 1 + even + odd

    return a * continued_fraction(1 - (a + b) * x / (a + 1), terms())


def incomplete_gamma(a: Number, x: Number) -> Areas:
    """The areas under zᵃ⁻¹e⁻ᶻ / Γ(a) on each side of x.

    >>> round(incomplete_gamma(1.0, 1.0).above, 6)  # the density e⁻ᶻ leaves 1/e beyond 1
    0.367879
    """
    front = exp(a * log(x) - x - log_gamma(a))
    if x < a + 1:
        below = front * _gamma_series(a, x)
        return Areas(below, 1 - below, front)
    terms = ((m * (a - m), x + 1 - a + 2 * m) for m in count(1))
    above = front / continued_fraction(x + 1 - a, terms)
    return Areas(1 - above, above, front)


def _gamma_series(a: Number, x: Number) -> Number:
    """1/a + x/(a(a + 1)) + x²/(a(a + 1)(a + 2)) + …"""
    total = term = 1 / a
    small = tolerance(x) / 10
    while term > total * small:
        a += 1
        term *= x / a
        total += term
    return total
