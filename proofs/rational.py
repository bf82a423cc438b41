"""Rational functions: a number type on which pyreg's core does algebra instead of arithmetic.

Two rational functions are equal when the numerator of their difference is the zero polynomial,
and then they agree at every point where no divisor met on the way is zero.

Lowest terms would need greatest common divisors of polynomials. We do without: a function is kept
as a product of powers of polynomials, so that × and ÷ only add exponents. A sum has to be
multiplied out, and is then tried against each factor of its denominator. In an elimination, what
cancels is always an earlier pivot. A cancellation missed costs only time.
"""

import math
from fractions import Fraction

from .polynomial import Polynomial


def symbol(name):
    """An indeterminate. The same name gives the same one.

    >>> x, y = symbol("x"), symbol("y")
    >>> 1 / x + 1 / y == (x + y) / (x * y), (x + y) ** 2 == x**2 + y**2
    (True, False)
    """
    return Rational(1, {Polynomial.named(name): 1})


def _lifted(operation):
    """Let the other operand be an integer or a Fraction. A float would not be exact."""

    def lifted(self, other):
        if isinstance(other, (int, Fraction)):
            other = Rational(other, {})
        return operation(self, other) if isinstance(other, Rational) else NotImplemented

    return lifted


class Rational:
    """The number `scale` times each polynomial in `powers`, raised to its exponent."""

    def __init__(self, scale, powers):
        self.scale = Fraction(scale)
        self.powers = {factor: power for factor, power in powers.items() if power and scale}

    @_lifted
    def __mul__(self, other):
        factors = self.powers | other.powers
        powers = {f: self.powers.get(f, 0) + other.powers.get(f, 0) for f in factors}
        return Rational(self.scale * other.scale, powers)

    def __pow__(self, exponent):
        powers = {factor: power * exponent for factor, power in self.powers.items()}
        return Rational(self.scale**exponent, powers)

    @_lifted
    def __add__(self, other):
        if not (self and other):
            return self or other
        factors = self.powers | other.powers
        shared = {f: min(self.powers.get(f, 0), other.powers.get(f, 0)) for f in factors}
        common = Rational(Fraction(1, self.scale.denominator * other.scale.denominator), shared)
        total = (self / common)._multiplied_out() + (other / common)._multiplied_out()
        if not total:
            return Rational(0, {})
        for factor in shared:
            while shared[factor] < 0 and (quotient := total.quotient(factor)):
                total, shared[factor] = quotient, shared[factor] + 1
        content, primitive = total.split()
        rest = {} if primitive == Polynomial.constant(1) else {primitive: 1}
        return Rational(common.scale, shared) * Rational(content, rest)

    def _multiplied_out(self):
        """As one polynomial, given a whole scale and no negative exponent."""
        factors = (factor for factor, power in self.powers.items() for _ in range(power))
        return math.prod(factors, start=Polynomial.constant(int(self.scale)))

    __radd__, __rmul__ = __add__, __mul__
    __sub__ = _lifted(lambda self, other: self + -other)
    __rsub__ = _lifted(lambda self, other: other + -self)
    __truediv__ = _lifted(lambda self, other: self * other**-1)
    __rtruediv__ = _lifted(lambda self, other: other * self**-1)
    __eq__ = _lifted(lambda self, other: not self - other)

    def __neg__(self):
        return self * -1

    def __bool__(self):
        return bool(self.scale)

    def __abs__(self):
        """The trivial absolute value, 0 or 1, under which a pivot is the first entry not zero."""
        return int(bool(self))

    def at(self, values):
        """The value when each name is replaced by its number."""
        return self.scale * math.prod(f.at(values) ** power for f, power in self.powers.items())
