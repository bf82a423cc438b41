"""What "holding the other regressors fixed" means: the Frisch–Waugh–Lovell theorem.

**Statement.** Let X have full rank, and split its columns into the controls X₁ and the rest X₂.
Regress y and each column of X₂ on the controls, and call the residuals ỹ and X̃₂. Then:

1. Regressing ỹ on X̃₂ gives the coefficients b₂ of the full regression, and the same residuals.
2. Regressing y itself on X̃₂ gives b₂ too, though not those residuals.
3. (X̃₂'X̃₂)⁻¹ is the block of (X'X)⁻¹ that belongs to X₂. So the standard errors are the same, once
   the controls have been charged to the degrees of freedom.

**Derivation.** Taking residuals on X₁ is a linear operation. Apply it to both sides of

    y = X₁b₁ + X₂b₂ + e.

It turns X₁ into zero. It leaves e alone, since e is already orthogonal to X₁. What remains is
ỹ = X̃₂b₂ + e. Now X̃₂ is a combination of columns of X, so e is orthogonal to it: b₂ solves the
normal equations of this short regression, and e is its residual.

The part y − ỹ that was removed is a combination of the controls, and orthogonal to X̃₂. Putting it
back leaves X̃₂'ỹ as it was, which gives 2. So b₂ = (X̃₂'X̃₂)⁻¹X̃₂'y for every y. It is also certain
rows of (X'X)⁻¹X' times y. The two matrices are equal, and multiplying each by its own transpose
gives 3.

**It is the regressor that must be purged.** Regressing ỹ on the original X₂ gives another slope.
"""

from fractions import Fraction

import pytest
from hypothesis import strategies as st

from pyreg.matrix import Matrix
from pyreg.testing.strategies import data_sets

from .kinds import counterexample, sampled, symbolic
from .routes import Regression
from .symbols import Y, design, estimate, residual


def corner(A, size):
    return Matrix(row[-size:] for row in A.rows[-size:])


@symbolic
@pytest.mark.parametrize(("k", "q"), [(k, q) for k in (1, 2, 3) for q in range(1, k + 1)])
def test_partialling_out_for_every_split_of_the_regressors(k, q):
    X = design(k)
    controls, purged = X[:-q], [residual(x, X[:-q]) for x in X[-q:]]
    full, short = estimate(Y, X), estimate(residual(Y, controls), purged)
    assert short.b == estimate(Y, purged).b == full.b[-q:]
    assert short.residual_ss == full.residual_ss
    assert short.XtX_inverse == corner(full.XtX_inverse, q)


@sampled(data_sets(least=2), st.integers(1, 2))
def test_residuals_on_residuals_give_the_coefficients_of_the_full_regression(data, count):
    y, xs = data
    q = max(1, len(xs) - count)
    y_purged, *purged = (Regression(column, xs[:-q]).residuals for column in [y, *xs[-q:]])
    full, short = Regression(y, xs), Regression(y_purged, purged, intercept=False)
    assert short.b == Regression(y, purged, intercept=False).b == full.b[-q:]
    assert short.residuals == full.residuals
    assert Fraction(short.df, full.df) * short.V == corner(full.V, q)


@counterexample
def test_purging_y_alone_shrinks_the_slope():
    """By the factor 1 − R² of the regressor on the controls."""
    control, x, y = [1, 2, 3, 4, 5], [1, 3, 2, 5, 6], [2, 7, 1, 8, 9]
    right = Regression(y, [control, x]).b[-1]
    wrong = Regression(Regression(y, [control]).residuals, [x]).b[-1]
    assert wrong == right * (1 - Regression(x, [control]).variation.r2) != right
