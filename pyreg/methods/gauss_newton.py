"""How do we minimise e'e when the model y = f(x, β) + u is not linear in its parameters?

No formula gives b, so we improve a guess. Near it the model is as good as straight:

    f(b + d) ≈ f(b) + Jd,

where J has a column for each parameter, holding the derivative of f in every row. A step d then
leaves the residuals e − Jd, and making those as small as possible is a problem that we have
solved: regress e on J. Add the coefficients to b, and repeat. That is the Gauss–Newton method.

It stops where the regression finds nothing, which is where J'e = 0. Those are the normal equations
with J in the place of X, and J takes X's place in inference too: in a large sample, σ̂²(J'J)⁻¹ or
a sandwich gives the covariance of b, just as that last regression reports it.

The minimum may be only the lowest point of its own valley, so a fit tries other starts as well.

In this chapter `sums` are always those of the regression of e on J: J'J, J'e and e'e. They are in
Decimals, as exact fractions would grow longer with every step.

Theory: proofs/test_gauss_newton.py.

The curve ax/(c + x) rises towards a, and is half way there at x = c. From a poor guess, one step
comes much closer to these four points, and a few more arrive.

>>> xs, y = [1, 2, 4, 6], [2.1, 2.9, 4.0, 4.5]
>>> def f(b):
...     return [b["a"] * x / (b["c"] + x) for x in xs]
>>> for steps in 0, 1, 20:
...     guess = gauss_newton(f, {"a": 3, "c": 1}, y, steps=steps)
...     print(f"a = {guess.b['a']:.2f}, c = {guess.b['c']:.2f}, e'e = {guess.ss:.3f}")
a = 3.00, c = 1.00, e'e = 7.449
a = 3.74, c = 0.49, e'e = 1.715
a = 5.94, c = 1.95, e'e = 0.019
"""

from __future__ import annotations

from collections.abc import Callable, Container, Mapping, Sequence
from decimal import Decimal
from functools import cached_property
from typing import Any, TypeAlias

from ..elimination import solve
from ..exact import Number, ratio
from ..least_squares import residual_ss_at
from ..matrix import Matrix, Vector
from ..moments import Sums, sums_of_products
from ..numeric.solver import decimal_sums
from ..numeric.tolerances import LEAST_DAMPING, NEAR_MINIMUM
from .derivatives import Dual

Model: TypeAlias = Callable[[Mapping[str, Number]], Sequence[Number]]  # f(b) in every row

MOST_STEPS = 250
_MOST_FAILURES = 20  # in a row; by then the damping has grown by a factor of 2¹⁹⁰
_FIRST_DAMPING = Decimal("0.001")  # once an undamped step has failed


class Guess:
    """Parameters b, with the residuals e that they leave and the derivatives J there."""

    def __init__(self, f: Model, b: Mapping[str, Number], y: Sequence[Number]) -> None:
        self.b = {j: Decimal(float(value)) for j, value in b.items()}
        rows = f({j: Dual(float(value), {j: 1}) for j, value in b.items()})
        self.e = [observed - row.value for observed, row in zip(y, rows, strict=True)]
        self.J = {j: [row.slopes.get(j, 0) for row in rows] for j in b}

    @cached_property
    def sums(self) -> Sums:
        return decimal_sums(sums_of_products(list(self.J.values()), self.e))

    @property
    def ss(self) -> Decimal:
        return Decimal(self.sums.yty)

    @cached_property
    def solvable_sums(self) -> Sums:
        """Columns of J may be dependent, or zero, on the way. A trace of damping gets past that."""
        charges = [square * LEAST_DAMPING if square else 1 for square in self.sums.XtX.diagonal]
        return damped(self.sums, charges)

    @cached_property
    def step(self) -> Vector:
        return gauss_newton_step(self.solvable_sums)

    @cached_property
    def promise(self) -> Decimal:
        """The fall in e'e that the undamped step promises. At a minimum it is zero."""
        return Decimal(promised_fall(self.sums, self.step))

    @property
    def is_near_minimum(self) -> bool:
        return self.promise <= NEAR_MINIMUM * self.ss

    def moved(self, d: Vector) -> dict[str, Decimal]:
        return self.b | {j: self.b[j] + change for j, change in zip(self.J, d)}


def gauss_newton(
    f: Model,
    start: Mapping[str, Number],
    y: Sequence[Number],
    damping: Number = 1,
    steps: int = MOST_STEPS,
    undamped: Container[str] = (),
    guess_at: Callable[[Any, Any, Any], Guess] = Guess,
) -> Guess:
    """Step from the start until near a minimum, or stuck. Damp each step until it goes downhill.

    A fit passes a `guess_at` that computes whole columns at once, and survives an undefined f.
    """
    guess, scales = guess_at(f, start, y), [Decimal(0)] * len(start)
    for _ in range(steps):
        if guess.is_near_minimum:
            break
        # A scale may shrink only slowly, or a parameter that fades from J would run off unchecked.
        scales = [max(scale / 2, square) for scale, square in zip(scales, guess.sums.XtX.diagonal)]
        for failures in range(1, _MOST_FAILURES):
            charges = [0 if j in undamped else damping * scale for j, scale in zip(guess.J, scales)]
            d = gauss_newton_step(damped(guess.solvable_sums, charges)) if damping else guess.step
            trial, promised = guess_at(f, guess.moved(d), y), promised_fall(guess.sums, d)
            if trial.ss < guess.ss and promised > 0:
                break
            damping = damping * 2**failures if damping else _FIRST_DAMPING
        else:
            break
        damping = next_damping(Decimal(damping), guess.ss - trial.ss, promised)
        guess = trial
    return guess


def gauss_newton_step(sums: Sums) -> Vector:
    """d = (J'J)⁻¹J'e.

    Fit y = xᵇ to the rows (1, 1) and (2, 4), from b = 1. The residuals are 0 and 2, and the
    derivatives xᵇ log x are 0 and about 1.4. The step overshoots the true b = 2, as xᵇ bends up.

    >>> print(*gauss_newton_step(sums_of_products([[0, "1.4"]], [0, 2])))
    10/7
    """
    return solve(sums.XtX, sums.Xty)


def damped(sums: Sums, charges: Vector) -> Sums:
    """The sums whose step minimises |e − Jd|² + Σcⱼdⱼ², and so solves (J'J + C)d = J'e.

    Far from the minimum the model bends before the step ends, and e'e may even rise. So Levenberg
    and Marquardt charge for the step's length. Each charge cⱼ is a damping λ times the sum of
    squares of column j, so that the units of the parameters do not matter. As λ grows, the step
    shrinks and turns towards the steepest way down, and some such step must lower e'e.

    >>> sums = Sums(n=2, XtX=Matrix([[2]]), Xty=[6], yty=20)
    >>> print(*gauss_newton_step(sums), *gauss_newton_step(damped(sums, charges=[2])))
    3 3/2
    """
    size = len(charges)
    C = Matrix([charges[i] if i == j else 0 for j in range(size)] for i in range(size))
    return sums._replace(XtX=sums.XtX + C)


def promised_fall(sums: Sums, d: Vector) -> Number:
    """e'e − |e − Jd|²: how much the step would gain if the model were straight.

    For the Gauss–Newton step it is the part of e'e that J explains. That is zero just when
    J'e = 0, and it tells how far off the minimum is whatever the units of the parameters.

    >>> promised_fall(Sums(n=2, XtX=Matrix([[2]]), Xty=[6], yty=20), d=[3])
    18
    """
    return sums.yty - residual_ss_at(sums, d)


def next_damping(damping: Number, fall: Number, promised: Number) -> Number:
    """Trust the straight line as far as it has earned. A step that kept its promise lowers λ.

    The factor runs smoothly from 2, if nothing was gained, through 1, if half was, down to 1/5.

    >>> print(*(next_damping(10, fall, promised=4) for fall in (0, 2, 4)))
    20 10 2
    """
    gain = ratio(fall, promised)
    return max(damping * (1 - (2 * gain - 1) ** 3), ratio(damping, 5))


def hessian(sums: Sums, curvature: Matrix) -> Matrix:
    """H = J'J − Σe ∂²f/∂b∂b', the second derivatives of e'e/2. The sum is the `curvature`.

    J'e = 0 holds on a summit or a saddle too. At a minimum, d'Hd is also positive for every step d.

    >>> hessian(Sums(n=2, XtX=Matrix([[2]]), Xty=[6], yty=20), curvature=Matrix([[-1]]))
    Matrix([[3]])
    """
    return sums.XtX - curvature


def newton_step(sums: Sums, H: Matrix) -> Vector:
    """d = H⁻¹J'e, which goes to the bottom of the parabola that e'e follows near its minimum.

    Gauss–Newton is this with the curvature left out. That costs little while the residuals are
    small, but with large ones it makes the last digits come slowly, or never.

    >>> print(*newton_step(Sums(n=2, XtX=Matrix([[2]]), Xty=[6], yty=20), H=Matrix([[3]])))
    2
    """
    return solve(H, sums.Xty)
