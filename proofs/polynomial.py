"""Polynomials with integer coefficients, in any number of indeterminates.

Each indeterminate is given a prime of its own, and a monomial is stored as the product of its
primes: if x is 2 and y is 3, then x²y is 12. Factorisation is unique, so nothing is lost, and
monomials multiply, divide and sort as those integers do.
"""

import math
from collections import Counter
from fractions import Fraction
from itertools import count

_PRIMES = {}  # name -> prime, in the order of first use


class Polynomial:
    """`terms` maps each monomial to its coefficient, which is never zero.

    >>> x, y = Polynomial.named("x"), Polynomial.named("y")
    >>> (x * x + x * y).quotient(x + y) == x
    True
    """

    def __init__(self, terms):
        self.terms = {monomial: c for monomial, c in terms.items() if c}
        self._hash = hash(frozenset(self.terms))

    @staticmethod
    def constant(value):
        return Polynomial({1: value})

    @staticmethod
    def named(name):
        if name not in _PRIMES:
            taken = _PRIMES.values()
            _PRIMES[name] = next(m for m in count(2) if all(m % prime for prime in taken))
        return Polynomial({_PRIMES[name]: 1})

    def __bool__(self):
        return bool(self.terms)

    def __eq__(self, other):
        return self.terms == other.terms

    def __hash__(self):
        return self._hash

    def __add__(self, other):
        total = Counter(self.terms)
        total.update(other.terms)
        return Polynomial(total)

    def __mul__(self, other):
        product = {}
        for mine, c in self.terms.items():
            for theirs, d in other.terms.items():
                product[mine * theirs] = product.get(mine * theirs, 0) + c * d
        return Polynomial(product)

    @property
    def leading(self):
        """The largest monomial, and its coefficient."""
        return max(self.terms.items())

    def split(self):
        """A whole number and a polynomial, such that all multiples share the polynomial."""
        content = math.gcd(*self.terms.values()) * (1 if self.leading[1] > 0 else -1)
        return content, Polynomial({monomial: c // content for monomial, c in self.terms.items()})

    def quotient(self, divisor):
        """Long division, or None if it leaves a remainder."""
        lead, lead_c = divisor.leading
        rest, quotient = dict(self.terms), {}
        while rest:
            top = max(rest)
            if top % lead or rest[top] % lead_c:
                return None
            monomial, c = top // lead, rest[top] // lead_c
            quotient[monomial] = c
            for theirs, d in divisor.terms.items():
                if left := rest.pop(monomial * theirs, 0) - c * d:
                    rest[monomial * theirs] = left
        return Polynomial(quotient)

    def at(self, values):
        """The value when each name is replaced by its number."""
        total = Fraction(0)
        for monomial, term in self.terms.items():
            for name, prime in _PRIMES.items():
                while monomial % prime == 0:
                    monomial, term = monomial // prime, term * values[name]
            total += term
        return total
