"""What can be done when a regressor is correlated with the error?

Least squares forces X'e = 0, which is the wrong thing to ask if X'u is not near zero: b then stays
biased however large the sample. Such a regressor is called endogenous. Instruments Z are variables
that move X but are unrelated to u. A regressor that is free of suspicion serves as its own, and the
other instruments are called excluded. Two stages use only the part of X that the instruments move:

    1. Regress each column of X on Z, for the coefficients Π and the fitted values X̂ = ZΠ.
    2. Regress y on X̂.

Both are least squares, and the second needs no rows, since its sums follow from those of Z. The
first stage's residuals are orthogonal to X̂, so X̂'X = X̂'X̂, and b − β = (X̂'X̂)⁻¹X̂'u. That is small in
a large sample, as X̂ is made of Z. It also gives the sandwich the bread (X̂'X̂)⁻¹ and the scores x̂e.

Three questions follow, and each is answered by one more regression.

    Do the instruments move X?   The F test that the excluded ones matter in the first stage.
    Were they needed?            Add the first stage's residuals to the model, and test those
                                 (Wu–Hausman). They hold all of X that can be related to u.
    Are they unrelated to u?     Only a spare instrument can tell (Sargan, below).

Theory: proofs/test_instruments.py.
"""

from __future__ import annotations

from ..exact import Number, ratio
from ..least_squares import Estimate, residual_ss_at
from ..matrix import Matrix, Vector
from ..moments import Sums
from .specification import lm_statistic, robust_lm_statistic

# Two stages keep about 1/F of the bias of least squares. Staiger and Stock's rule of thumb
# calls the instruments weak if that may be more than a tenth.
WEAK_BELOW = 10


def second_stage_sums(y_on_Z: Sums, Pi: Matrix) -> Sums:
    """The sums of y on X̂ = ZΠ: X̂'X̂ = Π'Z'ZΠ, and X̂'y = Π'Z'y. Π has a column for each regressor.

    >>> second_stage_sums(Sums(n=3, XtX=Matrix([[2]]), Xty=[6], yty=20), Pi=Matrix([[5]]))
    Sums(n=3, XtX=Matrix([[50]]), Xty=(30,), yty=20)
    """
    n, ZtZ, Zty, yty = y_on_Z
    return Sums(n, Pi.T @ (Pi.T @ ZtZ).T, Pi.T @ Zty, yty)  # (Π'Z'Z)' is Z'ZΠ


def two_stage_estimate(second_stage: Estimate, y_on_X: Sums) -> Estimate:
    """The second stage's b and bread, with the residuals that belong to the model.

    The model is y = Xβ + u, so its residuals are y − Xb. The second stage's own are y − X̂b, which
    also hold what the first stage missed. That is why two stages run by hand give the right
    coefficients and the wrong standard errors.

    >>> second_stage = Estimate(b=[2], XtX_inverse=Matrix([[1]]), residual_ss=16, df_residual=2)
    >>> two_stage_estimate(second_stage, Sums(3, Matrix([[4]]), [8], 20)).residual_ss
    4
    """
    return second_stage._replace(residual_ss=residual_ss_at(y_on_X, second_stage.b))


def conditional_f(f: Number, excluded: int, endogenous: int) -> Number:
    """Sanderson and Windmeijer's first-stage F, for one of several endogenous regressors.

    An instrument that moves two regressors alike gives each a large F, and yet cannot tell them
    apart. So first take from x its own two-stage fit on the other regressors, and find the `f` of
    the excluded instruments for what is left. Each other endogenous regressor has used one up.

    >>> print(conditional_f(f=4, excluded=3, endogenous=2))
    6
    """
    return ratio(f * excluded, excluded - (endogenous - 1))


def sargan_statistic(n: int, residual_ss: Number, left_by_instruments: Number) -> Number:
    """nR² from regressing e on Z. Valid instruments explain e only by chance.

    The second stage forces X̂'e = 0, which uses up one instrument for each regressor. So this is χ²
    with a degree of freedom for each spare one, and with none to spare it is always zero.

    >>> print(sargan_statistic(n=100, residual_ss=50, left_by_instruments=49))
    2
    """
    return lm_statistic(n, r2=1 - ratio(left_by_instruments, residual_ss))


def hansen_statistic(spare_times_e: Vector, filling: Matrix) -> Number:
    """J, the same test for errors that have unequal variances or are correlated.

    Take from each spare instrument its fit on X̂, and call the rest r. Valid instruments leave r'e
    near zero, and any of the sandwich's fillings, made from the scores re, says how near.

    >>> print(hansen_statistic([6], filling=Matrix([[12]])))
    3
    """
    return robust_lm_statistic(spare_times_e, filling)
