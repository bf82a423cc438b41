"""What does it cost to leave a regressor out, and what to put it in?

Measure each variable from its mean, so that no intercept is needed. The long regression is
y = b₁x₁ + b₂x₂ + e. Regress x₂ on x₁, for a slope δ and residuals r, and put in x₂ = δx₁ + r:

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

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from ..exact import Number, ratio
from ..matrix import Matrix, Vector
from .regression import Regression


class Inflation(NamedTuple):
    factor: Number
    r2: Number  # of the regressor on the others


def variance_inflation(total_ss: Vector, inverse_diagonal: Vector) -> list[Inflation]:
    """Each variance inflation factor (VIF), 1/(1 − Rⱼ²): what collinearity multiplies Var(bⱼ) by.

    Var(bⱼ)/σ² is on the diagonal of (X'X)⁻¹. So the VIF is Sⱼⱼ times that entry, and no regression
    of xⱼ on the others has to be run. The sums that gave b are enough, even if the rows are gone.

    >>> x1, x2 = [0, 0, 1, 1], [0, 1, 1, 2]  # their total sums of squares are 1 and 2
    >>> inverse = Regression([[1, 1, 1, 1], x1, x2], [1, 0, 2, 5]).estimate.XtX_inverse
    >>> first, second = variance_inflation([1, 2], inverse.diagonal[1:])
    >>> print(first.factor, first.r2, Regression([[1, 1, 1, 1], x2], x1).r2)
    2 1/2 1/2
    """
    factors = [total * entry for total, entry in zip(total_ss, inverse_diagonal, strict=True)]
    return [Inflation(factor, r2=1 - ratio(1, factor)) for factor in factors]


class Omission(NamedTuple):
    kept_b: Vector  # in the long regression,
    omitted_b: Vector  # as these are
    deltas: Sequence[Vector]  # for each omitted regressor, its coefficients on those kept

    @property
    def bias(self) -> Vector:
        """For each kept coefficient, Σ bδ over the omitted regressors."""
        return Matrix.from_columns(self.deltas) @ self.omitted_b

    @property
    def short_b(self) -> Vector:
        """Short = long + bias, exactly and in every sample."""
        return tuple(b + shift for b, shift in zip(self.kept_b, self.bias, strict=True))


def omitted_variable_bias(
    kept: Sequence[Any], omitted: Sequence[Any], y: Any, regress: Callable[..., Any] = Regression
) -> Omission:
    """What the short regression would give, found without running it.

    A fit passes the names of its columns, and a `regress` that works from their sums.

    Below, y is exactly x₁ + 3x₂, and x₂ rises by 1 with each unit of x₁. So without x₂, the slope
    of x₁ is 1 + 3 × 1.

    >>> ones, x1, x2, y = [1, 1, 1, 1], [0, 0, 1, 1], [0, 1, 1, 2], [0, 3, 4, 7]
    >>> omission = omitted_variable_bias([ones, x1], [x2], y)
    >>> print(*omission.kept_b, "|", *omission.bias, "|", *omission.short_b)
    0 1 | 3/2 3 | 3/2 4
    >>> print(*Regression([ones, x1], y).b)
    3/2 4
    """
    long_b = regress([*kept, *omitted], y).b
    deltas = [regress(kept, x).b for x in omitted]
    return Omission(long_b[: len(kept)], long_b[len(kept) :], deltas)
