"""The two tests of normal errors.

**Statement.**

1. Skewness and kurtosis do not depend on the units. A symmetric sample has no skewness, and any
   sample has K ≥ S² + 1, with equality if it takes just two values.
2. Jarque and Bera's statistic is zero just when S = 0 and K = 3.
3. W is a squared correlation, and so at most 1. It is nearly 1 for the normal scores themselves.

**Derivation.** In units of the standard deviation, the regression of e² on 1 and e leaves the mean
square K − 1 − S², which cannot be negative, and is zero if e² is linear in e. The rest is in the
definitions. Royston's polynomials were fitted and have no proof, so W and its p-value are held to
those of R 4.2's `shapiro.test`.
"""

from fractions import Fraction

import pytest

from pyreg.distributions import Normal
from pyreg.methods.normality import (
    ShapiroWilkLaw,
    jarque_bera_statistic,
    normal_scores,
    shape,
    shapiro_wilk_statistic,
)
from pyreg.testing.strategies import data_sets

from .kinds import close_to, rounded, sampled


def centred(values):
    mean = Fraction(sum(values)) / len(values)
    return [value - mean for value in values]


@rounded
@sampled(data_sets(most=1))
def test_shape_is_free_of_units_and_kurtosis_exceeds_squared_skewness_by_one(data):
    e = centred(data.y)
    skewness, kurtosis = map(float, shape(e))
    assert list(map(float, shape([-3 * value for value in e]))) == close_to([-skewness, kurtosis])
    assert kurtosis >= (skewness**2 + 1) * (1 - 1e-12)
    assert shape([*e, *(-value for value in e)]).skewness == 0


def test_jarque_bera_by_hand():
    two_values = shape([-1, -1, -1, -1, 4])
    assert two_values.kurtosis == two_values.skewness**2 + 1
    assert jarque_bera_statistic(5, two_values) == 5 * (Fraction(9, 24) + Fraction(1, 384))
    assert jarque_bera_statistic(6, shape([-1, 0, 0, 0, 0, 1])) == 0


@rounded
@pytest.mark.parametrize("n", [1, 2, 3, 4, 11, 50, 1001])
@pytest.mark.parametrize("offset", [3 / 8, 1 / 2])
def test_normal_scores_are_the_quantiles(n, offset):
    quantiles = [Normal().ppf((i - offset) / (n + 1 - 2 * offset)) for i in range(1, n + 1)]
    assert normal_scores(n, offset) == pytest.approx(quantiles, rel=0, abs=1e-11)


@rounded
def test_the_normal_scores_look_normal():
    assert 0.99 < shapiro_wilk_statistic(normal_scores(50, 3 / 8)) <= 1


# For each n, shapiro.test((1:n)^2).
FROM_R = {
    3: (0.9795918367, 0.7262263099),
    5: (0.9498245347, 0.7359347809),
    6: (0.940924029, 0.6666530382),
    11: (0.9186320448, 0.3074108475),
    12: (0.9162924415, 0.2566734677),
    40: (0.8992901087, 0.001823048746),
}


@rounded
@pytest.mark.parametrize("n", FROM_R)
def test_w_and_its_p_value_are_those_of_r(n):
    w = shapiro_wilk_statistic(list(map(float, centred([i * i for i in range(1, n + 1)]))))
    law = ShapiroWilkLaw(n)
    assert (w, law.cdf(w)) == close_to(FROM_R[n], 1e-6)
    assert law.cdf(w) + law.sf(w) == close_to(1)
