"""How do we minimise e'e when the model y = f(x, β) + u is not linear in its parameters?

No formula gives b, so we improve a guess. Near it the model is as good as straight:

    f(b + d) ≈ f(b) + Jd,

where J has a column for each parameter, holding the derivative of f in every row. A step d then
leaves the residuals e − Jd, and making those as small as possible is a problem that we have
solved: regress e on J. Add the coefficients to b, and repeat. That is the Gauss–Newton method.

It stops where the regression finds nothing, which is where J'e = 0. Those are the normal equations
with J in the place of X, and J takes X's place in inference too: in a large sample, σ̂²(J'J)⁻¹ or
a sandwich gives the covariance of b, just as that last regression reports it.

Here `sums` are always those of the regression of e on J: J'J, J'e and e'e.

Theory: proofs/test_gauss_newton.py.
"""

from __future__ import annotations

from ..elimination import solve
from ..exact import Number, ratio
from ..least_squares import least_squares, residual_ss_at
from ..matrix import Matrix, Vector
from ..moments import Sums


def gauss_newton_step(sums: Sums) -> Vector:
    """d = (J'J)⁻¹J'e.

    Fit y = xᵇ to the rows (1, 1) and (2, 4), from b = 1. The residuals are 0 and 2, and the
    derivatives xᵇ log x are 0 and about 1.4. The step overshoots the true b = 2, as xᵇ bends up.

    >>> from pyreg.moments import sums_of_products
    >>> print(*gauss_newton_step(sums_of_products([[0, "1.4"]], [0, 2])))
    10/7
    """
    return least_squares(sums).b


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
