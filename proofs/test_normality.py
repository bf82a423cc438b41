"""The two tests of normal errors.

**Statement.** Let e be deviations from a mean, and not be zero in every row.

1. Its skewness S and kurtosis K do not depend on the units. A symmetric sample has S = 0, and any
   sample has K ≥ S² + 1, with equality if it takes just two values.
2. Jarque and Bera's statistic is zero just when S = 0 and K = 3.
3. Shapiro and Wilk's W is a squared correlation: for three values, that of the sorted e with
   1, 2, 3. It is nearly 1 for the normal scores themselves.

**Derivation.** S and K are the means of e³ and e⁴ in units of the standard deviation. In those
units, the regression of e² on 1 and e leaves the mean square K − 1 − S². That cannot be negative,
and is zero if e² is linear in e, as it is on two points. The statistic in 2 is a sum of squares.

W = (a'e)²/e'e for the sorted e and weights a of sum 0 and length 1, which is their squared
correlation. Three such weights that mirror one another are evenly spaced. For more, Royston's
polynomials were fitted and have no proof, so W and its p-value are held to R 4.2's `shapiro.test`.
"""

from fractions import Fraction

import pytest

from pyreg.descriptive import correlation
from pyreg.distributions import Normal
from pyreg.methods.normality import jarque_bera, normal_scores, shapiro_wilk
from pyreg.testing.strategies import data_sets, picks

from .kinds import close_to, example, rounded, sampled


def shape(e):
    return [float(value) for value in jarque_bera(e)[:2]]


@rounded
@sampled(data_sets(most=1))
def test_shape_is_free_of_units_and_kurtosis_exceeds_squared_skewness_by_one(data):
    e = data.y
    skewness, kurtosis = shape(e)
    assert shape([7 - 3 * value for value in e]) == close_to([-skewness, kurtosis])
    assert kurtosis >= (skewness**2 + 1) * (1 - 1e-12)
    assert jarque_bera([*e, *(-value for value in e)]).skewness == 0


@example
def test_jarque_bera_by_hand():
    skewness, kurtosis, outcome = jarque_bera([0, 0, 0, 0, 5])
    assert kurtosis == skewness**2 + 1
    assert outcome.statistic == float(5 * (Fraction(9, 24) + Fraction(1, 384)))
    assert outcome.distribution.df == (2,)
    assert jarque_bera([-1, 0, 0, 0, 0, 1]).outcome.statistic == 0


@example
@rounded
@pytest.mark.parametrize("n", [1, 2, 3, 4, 11, 50, 1001])
@pytest.mark.parametrize("offset", [3 / 8, 1 / 2])
def test_normal_scores_are_the_quantiles(n, offset):
    quantiles = [Normal().ppf((i - offset) / (n + 1 - 2 * offset)) for i in range(1, n + 1)]
    assert normal_scores(n, offset) == pytest.approx(quantiles, rel=0, abs=1e-11)


@rounded
@sampled(picks(range(-9, 10), 2))
def test_w_of_three_values_is_their_squared_correlation_with_their_ranks(values):
    e = [*values, 10]
    w = shapiro_wilk(e).statistic
    assert w == close_to(float(correlation(sorted(e), [1, 2, 3]).r2))


@example
@rounded
def test_the_normal_scores_look_normal():
    assert 0.99 < shapiro_wilk(normal_scores(50, 3 / 8)).statistic <= 1


# For each n, shapiro.test((1:n)^2).
FROM_R = {
    3: (0.9795918367, 0.7262263099),
    5: (0.9498245347, 0.7359347809),
    6: (0.940924029, 0.6666530382),
    11: (0.9186320448, 0.3074108475),
    12: (0.9162924415, 0.2566734677),
    40: (0.8992901087, 0.001823048746),
}


@example
@rounded
@pytest.mark.parametrize("n", FROM_R)
def test_w_and_its_p_value_are_those_of_r(n):
    outcome = shapiro_wilk([i * i for i in range(1, n + 1)])
    w, law = outcome.statistic, outcome.distribution
    assert (w, outcome.p) == close_to(FROM_R[n], 1e-6)
    assert law.cdf(w) + law.sf(w) == close_to(1)
