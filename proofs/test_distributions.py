"""How the normal, chi-squared, t and F distributions hang together.

**Statement.** For any positive degrees of freedom ν and m:

1. The normal and t are symmetric: the area below −x is the area above x.
2. T² is F(1, ν), and Z² is χ²(1).
3. If F is F(m, ν), then 1/F is F(ν, m).
4. The quantile function and the cdf undo each other, and the density is the cdf's slope.
5. At 1 and 2 degrees of freedom there are closed forms for the area above x > 0:

       t(1)       arctan(1/x) / π
       t(2)       1 / (s(s + x)), with s = √(2 + x²)
       χ²(1)      erfc(√(x/2))
       χ²(2)      exp(−x/2)
       F(1, 1)    2 arctan(1/√x) / π
       F(2, ν)    (1 + 2x/ν)^(−ν/2)

6. As ν grows, t(ν) tends to the normal, and m F(m, ν) to χ²(m).

**Derivation.** Let Z be standard normal, and let U and W be chi-squared with m and ν degrees of
freedom, all independent. By definition T = Z / √(W/ν) and F = (U/m) / (W/ν).

Changing the sign of Z leaves its law alone and changes the sign of T, which gives 1. Squaring T
puts Z², a chi-squared with one degree of freedom, where U/m stands in F, which gives 2. Turning F
upside down swaps U and W, which gives 3. Each density is positive, so each cdf rises strictly and
has an inverse.

The density of t is a multiple of (1 + x²/ν)^(−(ν + 1)/2). At ν = 1 that integrates to an
arctangent, and at ν = 2 to x / √(2 + x²). The density of χ²(2) is exp(−x/2) / 2. So F(2, ν) exceeds
x with probability E exp(−xW/ν), which is W's moment generating function at −x/ν. The other two
forms follow from 2. For 6, W/ν is a mean of ν squares, each of expectation 1, and settles at 1.

**Why these checks have a tolerance.** The areas are values of transcendental functions. No
Fraction equals them, so pyreg sums a series until its terms stop mattering, and the argument x²
or 1/x is itself rounded. We ask for 10 digits, relative to the tail however small it is. Several
of these identities hold in pyreg by construction. The closed forms and the limits are the checks
that tie it to something outside itself.

**Symmetry is needed** to halve a two-sided p-value, and χ² and F do not have it.
"""

import math

import pytest
from hypothesis import strategies as st

from pyreg.distributions import ChiSquared, FisherF, Normal, StudentT

from .kinds import close_to, counterexample, rounded, sampled

pytestmark = rounded

DIGITS = 1e-10
dfs = st.sampled_from([1, 2, 3, 4.5, 7, 10, 30, 121, 5000])
points = st.integers(-300, 130).map(lambda power: 10 ** (power / 100))  # 0.001 to 20
tails = st.integers(31, 3000).map(lambda power: 10 ** (-power / 100))  # 1e-30 to nearly a half


@sampled(points)
def test_the_densities(x):
    assert Normal().pdf(x) == close_to(math.exp(-x * x / 2) / math.sqrt(2 * math.pi), DIGITS)
    assert StudentT(1).pdf(x) == close_to(1 / (math.pi * (1 + x * x)), DIGITS)
    assert ChiSquared(2).pdf(x) == close_to(math.exp(-x / 2) / 2, DIGITS)
    assert FisherF(2, 2).pdf(x) == close_to((1 + x) ** -2, DIGITS)


@sampled(dfs, points, tails)
def test_the_normal_and_t_are_symmetric(df, x, p):
    for law in Normal(), StudentT(df):
        assert law.cdf(-x) == law.sf(x) < law.cdf(0) == 0.5
        assert law.pdf(-x) == law.pdf(x)
        assert law.cdf(x) + law.cdf(-x) == close_to(1)
        assert law.ppf(p) == -law.isf(p) < 0


@sampled(dfs, points, tails)
def test_t_squared_is_f_and_z_squared_is_chi_squared(df, x, p):
    for law, square in (StudentT(df), FisherF(1, df)), (Normal(), ChiSquared(1)):
        assert square.sf(x * x) == close_to(2 * law.sf(x), DIGITS)
        assert square.isf(p) == close_to(law.isf(p / 2) ** 2, DIGITS)


@sampled(dfs, dfs, points, tails)
def test_the_reciprocal_of_f_swaps_its_degrees_of_freedom(m, df, x, p):
    assert FisherF(m, df).sf(x) == close_to(FisherF(df, m).cdf(1 / x), DIGITS)
    assert FisherF(m, df).isf(p) == close_to(1 / FisherF(df, m).ppf(p), DIGITS)


@sampled(dfs, dfs, tails)
def test_quantile_and_cdf_undo_each_other(m, df, p):
    for law in Normal(), StudentT(df), ChiSquared(df), FisherF(m, df):
        low, high = law.ppf(p), law.isf(p)
        assert low < high
        assert (law.cdf(low), law.sf(high)) == close_to((p, p), DIGITS)
        assert law.cdf(high) + law.sf(high) == close_to(1)


@sampled(dfs, dfs, st.integers(2, 50).map(lambda power: 2.0**-power))
def test_a_point_is_the_same_whichever_of_its_two_areas_is_given(m, df, p):
    """These p are powers of two, so that 1 − p is exact."""
    for law in Normal(), StudentT(df), ChiSquared(df), FisherF(m, df):
        assert (law.ppf(1 - p), law.isf(1 - p)) == close_to((law.isf(p), law.ppf(p)), DIGITS)
        assert law.ppf(1) == math.inf
    assert Normal().isf(0.5) == 0
    near_the_middle = Normal().isf(0.5 - 2.0**-50)  # where the density is as good as flat
    assert near_the_middle == close_to(2.0**-50 * math.sqrt(2 * math.pi), DIGITS)


@sampled(dfs, dfs, st.sampled_from([0.001, 0.05, 0.3, 0.6, 0.9]))
def test_the_density_is_the_slope_of_the_cdf(m, df, p):
    """A difference quotient loses digits, so here we ask for six."""
    for law in Normal(), StudentT(df), ChiSquared(df), FisherF(m, df):
        x = law.isf(p)
        step = x * 1e-6
        assert (law.sf(x - step) - law.sf(x + step)) / (2 * step) == close_to(law.pdf(x), 1e-6)


@sampled(points, dfs)
def test_the_closed_forms(x, df):
    s = math.sqrt(2 + x * x)
    for law, above in [
        (Normal(), math.erfc(x / math.sqrt(2)) / 2),
        (StudentT(1), math.atan(1 / x) / math.pi),
        (StudentT(2), 1 / (s * (s + x))),
        (ChiSquared(1), math.erfc(math.sqrt(x / 2))),
        (ChiSquared(2), math.exp(-x / 2)),
        (FisherF(1, 1), 2 * math.atan(1 / math.sqrt(x)) / math.pi),
        (FisherF(2, df), (1 + 2 * x / df) ** (-df / 2)),
    ]:
        assert law.sf(x) == close_to(above, DIGITS), law


@sampled(st.integers(1, 12), st.integers(1, 40).map(lambda tenths: tenths / 10))
def test_with_many_degrees_of_freedom_t_is_normal_and_f_is_chi_squared(m, x):
    """The gap shrinks like 1/ν, so at ν = 10⁹ we ask for six digits."""
    assert StudentT(10**9).sf(x) == close_to(Normal().sf(x), 1e-6)
    assert FisherF(m, 10**9).sf(x) == close_to(ChiSquared(m).sf(m * x), 1e-6)
    assert StudentT(m).sf(x) > Normal().sf(x)


@counterexample
@pytest.mark.parametrize("law", [ChiSquared(3), FisherF(3, 10)], ids=repr)
def test_chi_squared_and_f_are_skewed(law):
    assert law.isf(0.025) - law.ppf(0.5) > 3 * (law.ppf(0.5) - law.ppf(0.025))
