"""What becomes of the other coefficients when a regressor is left out?

The long regression is y = b₁x₁ + b₂x₂ + e. Regress the omitted x₂ on x₁, so that x₂ = δx₁ + r,
and put that in:

    y = (b₁ + b₂δ) x₁ + (b₂r + e).

Both r and e are orthogonal to x₁, so this is the short regression, of y on x₁ alone. The regressor
that is kept takes the credit for as much of x₂'s effect as it can predict. The long regression is
unbiased and δ depends on X alone, so the short one has the bias β₂δ. There is none if x₂ has no
effect, or is unrelated to x₁.

With more regressors, each omitted one is regressed on all that are kept, and their parts add up.

Theory: proofs/test_omitted_variable.py.
"""

from __future__ import annotations

from collections.abc import Sequence

from ..matrix import Matrix, Vector


def bias_of_omitting(omitted_b: Vector, deltas: Sequence[Vector]) -> Vector:
    """For each kept coefficient, Σ bδ over the omitted regressors.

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
