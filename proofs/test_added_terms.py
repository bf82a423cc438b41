"""Testing further regressors.

**Statement.** Add q regressors to a model. The Wald F that their coefficients are all zero equals
the F made from the two fits' residual sums of squares. A column that is a combination of the others
changes neither the fit nor q.

**Derivation.** Let r be the added columns less their fit on the old ones. By partialling out, their
coefficients are c = (r'r)⁻¹r'y, with the covariance σ̂²(r'r)⁻¹. So Wald's F is c'r'rc / (qσ̂²). As r
is orthogonal to the old columns, c'r'rc is also just what adding them takes from e'e. A redundant
column has r = 0, and adds nothing to either.
"""

import pytest
from hypothesis import assume, given, strategies as st

from pyreg.elimination import rank
from pyreg.fitting.on_rows import regress_like
from pyreg.formula.sample import Sample
from pyreg.inference import nested_f_statistic
from pyreg.matrix import Matrix
from pyreg.methods.regression import added_terms_test, regress
from pyreg.numeric.column import column_of

ROWS = st.lists(st.tuples(*[st.integers(-9, 9)] * 4), min_size=7, max_size=10)


def columns(rows):
    x, z1, z2, y = map(list, zip(*rows))
    X = [[1] * len(y), x]
    assume(rank(Matrix([*X, z1, z2, y])) == 5)  # no collinearity, and no exact fit
    return X, [z1, z2], y


@pytest.mark.sampled
@given(ROWS)
def test_walds_f_is_the_rise_in_the_residual_sum_of_squares(rows):
    X, added, y = columns(rows)
    smaller, larger = regress(X, y), regress(X + added, y)
    f = nested_f_statistic(smaller.residual_ss, larger.residual_ss, 2, len(y) - 4)
    outcome = added_terms_test(X, added, y)
    assert (outcome.statistic, outcome.distribution.df) == (float(f), (2, len(y) - 4))


@pytest.mark.sampled
@given(ROWS)
def test_a_redundant_column_changes_nothing(rows):
    X, (z1, z2), y = columns(rows)
    redundant = [a - 2 * b for a, b in zip(X[1], z1)]
    with_it = added_terms_test(X, [z1, redundant, z2], y)
    without = added_terms_test(X, [z1, z2], y)
    assert (with_it.statistic, with_it.p) == (without.statistic, without.p)


@pytest.mark.sampled
@pytest.mark.rounded
@given(ROWS, st.booleans())
def test_the_regression_that_a_fit_passes_to_a_chapter_is_the_chapters_own(rows, is_weighted):
    X, added, y = columns(rows)
    weights = list(range(1, len(y) + 1)) if is_weighted else None
    X += [*added, added[0]]
    plain, quick = regress(X, y, weights), regress_like(Sample(column_of(y), {}))(X, y, weights)

    def numbers(line):
        values = [*line.b, *line.fitted, *line.residuals, *line.V.diagonal, line.r2]
        return [*map(float, values), line.df_residual, line.test_of_last(2).statistic]

    assert numbers(quick) == pytest.approx(numbers(plain), rel=1e-14, abs=1e-25)
