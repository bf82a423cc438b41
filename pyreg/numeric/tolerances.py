"""When is a number only rounding? Every threshold that answers this is defined here.

pyreg's sums are exact, so error has just two origins.

Input rounding is what the data had lost before pyreg saw them: the float 0.1 is not 1/10. Exact
arithmetic would happily fit that last bit, so each column carries a bound on it, a `Rounding`.
A combination of columns that is no longer than its input rounding counts as zero.

Solver error comes from eliminating in Decimals. The solver starts with 38 digits or more, and
accepts a pivot only if two thirds of them survive. So 25 digits are always sure, and usually all
but a few. The thresholds in the second group lie between those and a float's 16: they turn solver
error into zero, and change nothing that a float could show.
"""

from __future__ import annotations

from collections.abc import Mapping
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

# Input rounding, as a share of a value.

DOUBLE = 2.0**-50  # a float's last bit, with room for a few operations before pyreg saw it
SINGLE = 2.0**-22  # the same in single precision
HALF = 2.0**-10  # and in half precision, which has no room to spare
FIFTEEN_DIGITS = 5e-15  # what a spreadsheet keeps
SEVEN_DIGITS = 5e-7  # what many exports keep; a dependence this close earns a note
SAME_DATA = Fraction(1, 10**12)  # the gap allowed between data read as text and as floats
# A column that the user computed from others, as in 0.1*year − 200, has the rounding of the terms
# that cancelled. Terms more than this many times its size are taken for ill-conditioning instead.
MOST_CANCELLATION = 10**4
# A column such as expersq may have been rounded when it was written. It still counts as the square
# that it is, if no value has moved by more than this share of the column's range.
MOST_ROUNDING = 0.02

# Solver error.

DIGITS, DIGITS_IF_WIDE = 57, 38  # to start with: three machine words, or two
SURE = Fraction(1, 10**25)  # results that should be equal agree to this share of their size
FLOAT_MARGIN = Decimal("1e19")  # a result this far above its error rounds to the right float
DIGITS_BELOW_FLOATS = 345  # a result refined this far and still unsure is zero in any float
ZERO_SHARE = Fraction(1, 10**30)  # a ratio such as t or adjusted R² that is below this is zero
ZERO_VARIANCE = Decimal("1e-28")  # so is a robust variance below this share of the classical one
SPREAD_OF_FILLING = Decimal("1e-15")  # a filling whose pivots differ by more may be singular
RESIDUAL_BITS = 96  # kept of a typical residual in a sandwich: 29 digits, in short integers
QUOTIENT_BITS = 100  # kept of a quotient of columns whose exact value would be too long
GROUP_SIZE_BITS = 3700  # kept of one over a group's total weight, if the exact value is longer
ZERO_SQUARE = Fraction(1, 10**1000)  # the share of a sum of squares that those bits can leave

# Generalised least squares.

SETTLED_RHO = 1e-13  # a change in ρ that is too small to show in any result
SETTLED_GAIN = Decimal("1e-32")  # a step that gains this share of e'e moves no float of Xb

# Tests of the residuals, whose statistics and p-values are floats.

TESTED_BITS = 60  # kept of a column whose typical value is 1
ZERO_VARIANCE_OF_D = 1e-13  # Durbin and Watson's d is a constant if its variance is below this
ZERO_COLUMN = 1e-40  # a squared length that needs no reflection, in a matrix of entries near 1
FADED_TERM = 1e-13  # of an integrand's peak, at which the rest of the integral adds nothing

# The climb to a likelihood's maximum. Each row's index and weight pass through a float.

INDEX_ROUNDING = Fraction(1, 10**15)  # that of an index near 1
LIKELIHOOD_ROUNDING = 1e-12  # a log-likelihood that falls by this share of itself has not fallen
SAFE_STEP = 1.0  # a Newton step that moves no index further cannot overshoot by much
SETTLED_STEP = 1e-6  # Newton's method squares the error, so 12 digits are right after such a step
MOST_CONDITION_IN_FLOATS = 1e8  # a step from such an X'WX has half a float's digits: enough
SETTLED_MEANS = 1e-13  # groups' means that are this share of a column's size are its rounding
LEAST_WEIGHT = 1e-100  # as a share of the largest; smaller ones would only lengthen the sums
LONGEST_WORKING_RESIDUAL = 1e30  # a longer r/w would cost the solver digits, and move nothing
MOST_FLATNESS = 10**80  # a variance that the weights inflate more may rest on those least weights

# A nonlinear model is computed in floats, which adds rounding of its own to that of the input.
# `Curve.rounding` bounds the length of both in the residuals.

ONE_OPERATION = DOUBLE / 4  # the error of one operation on floats, as a share of its result
UNDERFLOW = 1e-320  # the error of a result that is too small for a float
DERIVATIVE_ERROR = 100 * DOUBLE  # of a column of J, which takes many operations
DERIVATIVE_BITS = 60  # kept of such a column's length when it is made exact
LEAST_DAMPING = Decimal("1e-30")  # about the square of a float's error, so it changes no good step
NEAR_MINIMUM = Decimal("1e-10")  # a search ends when J explains no more than this share of e'e
UNEXPLAINED = Decimal("1e-26")  # at a minimum it explains no more than this, and the rounding
FLOAT_RESIDUALS = Decimal("1e-10")  # if more of the residuals is rounding, they need Decimals
LAST_STEP = Decimal("1e-2")  # Newton's method ends at a step this share of the rounding
LAST_STEP_IN_DECIMALS = Decimal("1e-15")  # the same, where the residuals have more digits
SAME_MINIMUM = Decimal("1e-8")  # two searches whose √e'e differ by less than this share agree
FLAT_CURVATURE = Decimal("1e-8")  # a pivot of the Hessian below this share of J'J's is zero
STEADY_DERIVATIVES = 1e-3  # the share by which rounding in b may change a column of J


def lowest_sure_pivot(size: Decimal, digits: int) -> Decimal:
    """A pivot is what is left when terms of this size cancel. It must keep 2/3 of the digits."""
    return (size * size).scaleb(-digits // 3)


def lowest_known_pivot(size: Decimal, digits: int) -> Decimal:
    """Below this, not even the leading digits of a pivot can be trusted."""
    return (size * size).scaleb(8 - digits)


def leverage_bits(digits: int) -> int:
    """Short of the digits that the solver is sure of, so that a leverage of 1 is just that."""
    return (7 * digits + 3) // 4


def written_rounding(value: float) -> float:
    """The most by which rounding can have moved a number, if it was written as it now prints.

    >>> written_rounding(3.25), written_rounding(1200.0), written_rounding(0.0)
    (0.005, 0.5, 0.5)
    """
    last_place = int(Decimal(f"{value:.7g}").as_tuple().exponent)  # any float holds seven digits
    return 10.0 ** min(last_place, 0) / 2


class RoundedInput(NamedTuple):
    """An input with a relative `error`, which enters a column as a factor raised to `power`."""

    power: int
    error: float


class Rounding(NamedTuple):
    """A column's input rounding: a value v may be off by |v| × `relative` + `absolute`.

    Relative errors are kept by source, because an error in x moves x, x² and x³ together, and so
    cannot make them collinear. A source with no error is a short decimal, taken as exact.
    """

    sources: Mapping[str, RoundedInput]
    absolute: Fraction | int = 0

    @staticmethod
    def of(name: str, error: float, absolute: Fraction | int = 0) -> Rounding:
        return Rounding({name: RoundedInput(1, error)}, absolute)

    @property
    def relative(self) -> float:
        return sum(power * error for power, error in self.sources.values())

    def widest(self, other: Rounding) -> Rounding:
        """A bound that holds for the rows of both of two parts of one column."""
        if self == other:
            return self
        sources = dict(self.sources)
        for name, source in other.sources.items():
            sources[name] = max(source, sources.get(name, source))
        return Rounding(sources, max(self.absolute, other.absolute))

    def times(self, other: Rounding, absolute: Fraction | int) -> Rounding:
        """That of a product, in which the powers of a common source add."""
        sources = dict(self.sources)
        for name, (power, error) in other.sources.items():
            already = sources[name].power if name in sources else 0
            sources[name] = RoundedInput(already + power, error)
        return Rounding(sources, absolute)


EXACT = Rounding({})
