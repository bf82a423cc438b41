"""How much precision is lost because the regressors move together?

A coefficient is estimated from the part of its regressor that the others cannot explain:

    Var(bⱼ) = σ² / (SSTⱼ (1 − Rⱼ²)),

where SSTⱼ is the regressor's own variation, and Rⱼ² the share of it that the others explain. So
less noise, more rows or a wider spread shrink a standard error, and a high Rⱼ² swells it. That
breaks no assumption: the standard error already shows the loss.

Theory: proofs/test_influence.py, proofs/test_variance.py.
"""

from __future__ import annotations

from ..exact import Number, ratio


def variance_inflation(total_ss: Number, inverse_diagonal: Number) -> Number:
    """The VIF, 1/(1 − Rⱼ²): how many times larger Var(bⱼ) is than if xⱼ were unrelated to the rest.

    Var(bⱼ)/σ² is on the diagonal of (X'X)⁻¹. So the VIF is SSTⱼ times that entry, and no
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
