"""What does it cost to leave a regressor out, and what to put it in?

The long regression is y = b₁x₁ + b₂x₂ + e. Regress x₂ on x₁, so that x₂ = δx₁ + r, and put that in:

    y = (b₁ + b₂δ) x₁ + b₂r + e.

The columns x₁, r and e are orthogonal to one another, so two more regressions can be read off.

Leaving x₂ out costs a bias. The short regression, of y on x₁ alone, has the slope b₁ + b₂δ: x₁
takes the credit for as much of x₂'s effect as it can predict. The long regression is unbiased and
δ depends on X alone, so the bias is β₂δ. There is none if x₂ has no effect, or is unrelated to x₁.

Putting it in costs precision. The regression of y on r alone has the slope b₂. So a coefficient
rests only on the part r of its regressor that the others cannot explain, and its variance is
σ²/Σr². That is "partialling out", or the Frisch–Waugh–Lovell theorem, and it holds for any number
of regressors. If xⱼ has the total sum of squares Sⱼⱼ, and the others explain the share Rⱼ² of it,

    Var(bⱼ) = σ² / (Sⱼⱼ (1 − Rⱼ²)).

So less noise, more rows or a wider spread shrink a standard error, and a high Rⱼ², "collinearity",
swells it. That breaks no assumption: the standard error already shows the loss.

Theory: proofs/test_omitted_variable.py, proofs/test_partialling_out.py, proofs/test_variance.py.
"""

from __future__ import annotations

from collections.abc import Sequence

from ..exact import Number, ratio
from ..matrix import Matrix, Vector


def bias_of_omitting(omitted_b: Vector, deltas: Sequence[Vector]) -> Vector:
    """For each kept coefficient, Σ bδ over the omitted regressors, if there are several.

    `deltas` has, for each omitted regressor, the coefficients of its regression on those kept.

    >>> bias_of_omitting(omitted_b=[3], deltas=[[1, 2]])
    (3, 6)
    """
    return Matrix.from_columns(deltas) @ omitted_b


def short_coefficients(kept_b: Vector, bias: Vector) -> Vector:
    """Short = long + bias, exactly and in every sample.

    >>> short_coefficients(kept_b=[10, 5], bias=[3, 6])
    (13, 11)
    """
    return tuple(b + shift for b, shift in zip(kept_b, bias, strict=True))


def variance_inflation(total_ss: Number, inverse_diagonal: Number) -> Number:
    """The VIF, 1/(1 − Rⱼ²): how many times larger Var(bⱼ) is than if xⱼ were unrelated to the rest.

    Var(bⱼ)/σ² is on the diagonal of (X'X)⁻¹. So the VIF is Sⱼⱼ times that entry, and no
    regression of xⱼ on the others has to be run.

    >>> print(variance_inflation(total_ss=8, inverse_diagonal=ratio(1, 2)))
    4
    """
    return total_ss * inverse_diagonal


def r2_on_the_others(inflation: Number) -> Number:
    """Rⱼ², which that regression would have given.

    >>> print(r2_on_the_others(inflation=4))
    3/4
    """
    return 1 - ratio(1, inflation)
