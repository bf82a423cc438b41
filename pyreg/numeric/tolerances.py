"""How much of a column may be rounding error.

Exact arithmetic would happily fit the last bit of a float. To tell signal from such noise, every
column carries a bound on how far its values may lie from the numbers that were meant.
"""

from __future__ import annotations

from collections.abc import Mapping
from fractions import Fraction
from typing import NamedTuple

# Relative errors. Those of binary floats leave room for a few operations before pyreg sees them.
DOUBLE = 2.0**-50
SINGLE = 2.0**-22
FIFTEEN_DIGITS = 5e-15
SEVEN_DIGITS = 5e-7


class Source(NamedTuple):
    """One rounded input, which enters a column as a factor raised to `power`."""

    power: int
    error: float


class Rounding(NamedTuple):
    """A value v may be off by |v| × `relative` + `absolute`.

    Relative errors are kept by source, because an error in x moves x, x² and x³ together, and so
    cannot make them collinear. A source with no error is a short decimal, taken as exact.
    """

    sources: Mapping[str, Source]
    absolute: Fraction | int = 0

    @staticmethod
    def of(name: str, error: float, absolute: Fraction | int = 0) -> Rounding:
        return Rounding({name: Source(1, error)}, absolute)

    @property
    def relative(self) -> float:
        return sum(power * error for power, error in self.sources.values())

    def widest(self, other: Rounding) -> Rounding:
        """A bound for the rows of two parts of one column."""
        if self == other:
            return self
        sources = dict(self.sources)
        for name, source in other.sources.items():
            sources[name] = max(source, sources.get(name, source))
        return Rounding(sources, max(self.absolute, other.absolute))

    def times(self, other: Rounding, absolute: Fraction | int) -> Rounding:
        sources = dict(self.sources)
        for name, (power, error) in other.sources.items():
            sources[name] = Source(power + sources.get(name, (0,))[0], error)
        return Rounding(sources, absolute)


EXACT = Rounding({})
