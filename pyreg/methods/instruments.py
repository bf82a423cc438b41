"""What can be done when a regressor is correlated with the error?

Least squares forces X'e = 0, which is the wrong thing to ask if X'u is not near zero: b then stays
biased however large the sample. Instruments Z are variables that move X but are unrelated to u. A
regressor that is free of suspicion serves as its own. Two stages use only the part of X that the
instruments move:

    1. Regress each column of X on Z, for the coefficients Π and the fitted values X̂ = ZΠ.
    2. Regress y on X̂.

Both are least squares, and the second needs no rows, since its sums follow from those of Z. Then
b − β = (X̂'X̂)⁻¹X̂'u, so the sandwich has the bread (X̂'X̂)⁻¹ and the scores x̂e.

Theory: proofs/test_instruments.py.
"""

from __future__ import annotations

from ..least_squares import Estimate, residual_ss_at
from ..matrix import Matrix
from ..moments import Sums


def second_stage_sums(y_on_Z: Sums, Pi: Matrix) -> Sums:
    """The sums of y on X̂ = ZΠ: X̂'X̂ = Π'Z'ZΠ, and X̂'y = Π'Z'y. Π has a column for each regressor.

    >>> second_stage_sums(Sums(n=3, XtX=Matrix([[2]]), Xty=[6], yty=20), Pi=Matrix([[5]]))
    Sums(n=3, XtX=Matrix([[50]]), Xty=(30,), yty=20)
    """
    n, ZtZ, Zty, yty = y_on_Z
    return Sums(n, Pi.T @ (Pi.T @ ZtZ).T, Pi.T @ Zty, yty)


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
