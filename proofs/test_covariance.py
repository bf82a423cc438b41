"""The rules of variance and covariance.

**Statement.** For any variables x, y and z on n ≥ 2 rows, and constants a and c:

1. Cov(x, a) = 0, Cov(x, y) = Cov(y, x), and Var(x) = Cov(x, x) ≥ 0.
2. Cov(a + cx, y) = c Cov(x, y), and so Var(a + cx) = c² Var(x).
3. Cov(x + z, y) = Cov(x, y) + Cov(z, y), and so Var(x + y) = Var(x) + Var(y) + 2 Cov(x, y).
4. If x and y both vary, −1 ≤ r ≤ 1, with equality just when the points lie on a line.
5. Over independent draws from one population, the sample covariance is unbiased.
6. Independent variables have zero covariance. The reverse is false.
7. The quantiles of a + cx are a + c times those of x, if c > 0. If x is 0, 1, …, n − 1, its
   quantile at the share s is s(n − 1).

**Derivation.** Cov(x, y) = Σ(x − x̄)(y − ȳ) / (n − 1). A constant has no deviations from its mean;
adding one leaves the deviations as they were; and the deviations of cx and of x + z are c times
those of x and the sum of those of x and z. Rules 1 to 3 follow on multiplying out.

For 4, no variance is negative, not even that of y − cx with c = Cov(x, y) / Var(x). By the rules,

    Var(y − cx) = Var(y) − Cov(x, y)² / Var(x) = Var(y)(1 − r²).

So r² ≤ 1, and r² = 1 just when y − cx is constant.

For 5, measure from the population means, which rule 2 allows, and write the sum as Σxy − nx̄ȳ. The
first part has expectation nσxy. In nx̄ȳ only the products within a row have any expectation, and
they give σxy. That leaves (n − 1)σxy, which is why we divide by n − 1.

For 6, independence means that probabilities multiply, so E(xy) = E(x)E(y). But covariance sees
only straight lines: if x is symmetric about zero, it misses that x determines x².

For 7, a quantile lies s(n − 1) steps along the sorted values, on the straight line between two
neighbours. A rising linear function keeps both the order and the straight lines.
"""

from fractions import Fraction
from itertools import product

import pytest
from hypothesis import strategies as st

import pyreg
from pyreg.descriptive import (
    correlation,
    covariance,
    mean,
    quantile,
    stdev,
    variance,
)
from pyreg.testing.strategies import data_sets, factors, numbers

from .expectations import THREE_VALUES, error, independent
from .kinds import close_to, counterexample, expectation, rounded, sampled, symbolic
from .routes import are_roundings, minus, plus, times
from .symbols import unknowns


def check_the_rules(x, y, z, a, c):
    moved = [a + c * value for value in x]
    assert mean(moved) == a + c * mean(x)
    assert covariance(x, [a] * len(x)) == 0
    assert covariance(x, y) == covariance(y, x)
    assert covariance(moved, y) == c * covariance(x, y)
    assert variance(moved) == c**2 * variance(x)
    assert covariance(plus(x, z), y) == covariance(x, y) + covariance(z, y)
    assert variance(plus(x, y)) == variance(x) + variance(y) + 2 * covariance(x, y)
    off_the_line = minus(y, times(covariance(x, y) / variance(x), x))
    assert variance(off_the_line) == variance(y) * (1 - correlation(x, y).r2)


@symbolic
@pytest.mark.parametrize("n", [2, 3])
def test_the_rules_for_all_values(n):
    check_the_rules(unknowns("x", n), unknowns("y", n), unknowns("z", n), *unknowns("c", 2))


@sampled(data_sets(least=2, most=2), numbers, factors)
def test_the_rules(data, a, c):
    y, (x, z) = data
    check_the_rules(x, y, z, a, c)
    assert are_roundings(
        [pyreg.mean(x), pyreg.variance(x), pyreg.covariance(x, y)],
        [mean(x), variance(x), covariance(x, y)],
    )


@sampled(data_sets(most=1), numbers, factors)
def test_r_lies_between_minus_one_and_one_and_reaches_them_on_a_line(data, a, c):
    y, [x] = data
    assert 0 <= correlation(x, y).r2 < 1  # generated points are never on a line
    assert -1 <= correlation(x, y).r == pyreg.correlation(x, y) <= 1
    assert correlation(x, [a + c * value for value in x]).r == (1 if c > 0 else -1)


@rounded
@sampled(data_sets(most=1), numbers, factors)
def test_r_is_the_covariance_in_units_of_the_standard_deviations(data, a, c):
    y, [x] = data
    assert correlation(x, y).r * stdev(x) * stdev(y) == close_to(float(covariance(x, y)))
    assert stdev([a + c * value for value in x]) == close_to(abs(c) * stdev(x))


@expectation
@pytest.mark.parametrize("n", [2, 3])
def test_dividing_by_n_minus_one_makes_variance_and_covariance_unbiased(n):
    row = independent([THREE_VALUES, error()]).map(lambda u: (5 + u[0], u[1] - 3 * u[0]))
    samples = independent([row] * n).map(lambda rows: list(zip(*rows)))
    assert samples.map(lambda xy: variance(xy[0])).mean == row[0].variance
    assert samples.map(lambda xy: covariance(*xy)).mean == row.covariances[0, 1] != 0


@expectation
def test_independent_variables_have_zero_covariance_on_average():
    samples = independent([independent([THREE_VALUES] * 3), independent([error()] * 3)])
    covariances = samples.map(lambda xy: covariance(*xy))
    assert covariances.mean == 0 < covariances.variance


@sampled(data_sets(most=1))
def test_pairing_every_x_with_every_y_gives_zero_covariance(data):
    """In such a table the two are independent: knowing x says nothing about y."""
    assert covariance(*zip(*product(data.xs[0], data.y))) == 0


@sampled(data_sets(most=1), numbers, factors.map(abs), st.fractions(0, 1, max_denominator=20))
def test_quantiles_follow_a_change_of_units_and_divide_an_even_spread_evenly(data, a, c, share):
    x, n = data.y, len(data.y)
    assert quantile([a + c * value for value in x], share) == a + c * quantile(x, share)
    assert quantile(times(-1, x), share) == -quantile(x, 1 - share)
    assert quantile(range(n), share) == share * (n - 1)


@counterexample
def test_zero_covariance_is_not_independence():
    x = [-2, -1, 0, 1, 2]
    assert covariance(x, [value**2 for value in x]) == 0


@counterexample
def test_variances_do_not_add_when_the_variables_are_correlated():
    x = [1, Fraction(5, 2), 7]
    assert variance(plus(x, times(-1, x))) == 0 < 2 * variance(x)
