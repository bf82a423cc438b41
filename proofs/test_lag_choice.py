"""AIC and BIC compare numbers of lags only when every fit is of the same rows.

**Statement.** Let one more lag, on the same n rows, multiply e'e by r. It changes AIC by
n log r + 2, and BIC by n log r + log n. So the choice does not depend on the units of y.

**Derivation.** The log-likelihood is −(n/2)(log(2π e'e/n) + 1), and each criterion is −2 times that
plus its charge for each parameter. In a difference, only the ratio r is left.

**On different rows** it fails. Multiplying y by c adds 2n log c to a criterion, so the fit that
lost a row to its further lag gains 2 log c on the other. The units of y then make the choice.
"""

import math

import pytest

import pyreg
from pyreg.methods.forecasting import criteria_by_lags
from pyreg.methods.regression import regress

from .kinds import counterexample, example, rounded

Y = [0, 2, 1, 4, 3, 7, 5, 6, 9, 8, 12, 9]


@rounded
@example
@pytest.mark.parametrize("unit", [1, 1000])
def test_a_lag_is_worth_its_cut_in_the_residual_sum_of_squares(unit):
    y, n = [unit * value for value in Y], len(Y) - 1
    without, with_lag = (regress(X, y[1:]).estimate for X in ([[1] * n], [[1] * n, y[:-1]]))
    aic, bic = criteria_by_lags([without, with_lag], n)
    change = n * math.log(with_lag.residual_ss / without.residual_ss)
    assert (aic[1] - aic[0], bic[1] - bic[0]) == pytest.approx((change + 2, change + math.log(n)))
    fit = pyreg.ols("y ~ lag(y)", {"y": y})
    assert (aic[1], bic[1]) == pytest.approx((fit.aic, fit.bic))


@rounded
@counterexample
def test_on_different_rows_the_units_make_the_choice():
    def prefers_two_lags(unit):
        data = {"y": [unit * value for value in Y]}
        return pyreg.ols("y ~ lag(y, 1:2)", data).bic < pyreg.ols("y ~ lag(y)", data).bic

    assert prefers_two_lags(unit=1e6) and not prefers_two_lags(unit=1e-6)
