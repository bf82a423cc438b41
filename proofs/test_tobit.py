"""In Olsen's parameters Tobit's likelihood has one peak, and the mean of y is a known curve.

**Statement.** Let y be x'β + u cut off at the limits, with u normal. Write γ = β/σ and τ = 1/σ.

1. Each kind of row has the derivative of its ℓ for its score, and a positive curvature, −ℓ″.
2. The maximum over Olsen's rows is that of Tobin's likelihood in β and σ.
3. If no row is censored, it is least squares with σ² = e'e/n. Then Var(b) = σ²(X'X)⁻¹, and the
   variance of σ̂ is σ²/2n.
4. E(y) is `CensoredMean`. Its slope in x'β is the chance that y is not censored.

**Derivation.** A row is at the left limit if u ≤ y − x'β, which has the chance Φ(τy − x'γ). The
right limit is its mirror image, and between them the density is τφ(x'γ − τy). The logs of Φ, φ and
τ are concave, and their arguments are linear in γ and τ, so L is concave. As (γ, τ) and (β, σ)
determine each other, they have the same peak. With nothing censored, L is that of the normal linear
model, which gives 3. For 4, integrate y over the three stretches, using ∫zφ(z) = −φ(z). A small
rise in x'β raises y by as much where it is not censored, and leaves it alone elsewhere.
"""

import math
from statistics import NormalDist

import pytest
from hypothesis import strategies as st

import pyreg
from pyreg.methods.likelihood import maximum_likelihood
from pyreg.methods.regression import Regression
from pyreg.methods.tobit import ROW_OF_TAU, Censored, CensoredMean, in_own_units, olsen_rows

from .kinds import rounded, sampled
from .test_likelihood import indices, nearly, slope_of

X = [0, 0, 1, 2, 3, 4, 5]
# The first two rows share their x and are never censored, so there is a peak.
responses = st.lists(st.integers(1, 6), min_size=4, max_size=4).map(lambda y: [2, 4, *y, 3])


@rounded
@sampled(indices)
def test_scores_and_curvatures_are_derivatives(index):
    law = Censored(1, 6)
    for y, at in (1, index), (3, index), (6, index), (ROW_OF_TAU, index + 4):
        [r], [w] = law.scores_and_curvatures([y], [at])
        assert r == nearly(slope_of(lambda eta, y=y: law.log_probability(y, eta), at))
        bend = slope_of(lambda eta, y=y: law.scores_and_curvatures([y], [eta])[0][0], at)
        assert w == nearly(-bend) and w > 0
    assert law.log_probability(ROW_OF_TAU, 0) == -math.inf
    assert list(map(law.accepts, (0, 1, 6, 7))) == [False, True, True, False]


@rounded
@sampled(responses)
def test_the_top_is_that_of_tobins_likelihood(y):
    def height(intercept, slope, sigma):
        laws = [NormalDist(intercept + slope * x, sigma) for x in X]
        chances = [{1: f.cdf(1), 6: 1 - f.cdf(6)}.get(v, f.pdf(v)) for f, v in zip(laws, y)]
        return sum(map(math.log, chances))

    top = maximum_likelihood(*olsen_rows(Regression([[1] * len(X), X], y), Censored(1, 6)))
    found, _ = in_own_units(top.b)
    for j, value in enumerate(found):
        rise = slope_of(lambda v, j=j: height(*found[:j], v, *found[j + 1 :]), value)
        assert rise == pytest.approx(0, abs=1e-6)
    assert pyreg.tobit("y ~ x", {"x": X, "y": y}, 1, 6).log_likelihood == nearly(height(*found))


@rounded
@sampled(responses)
def test_with_nothing_censored_it_is_least_squares(y):
    fit, line = (f("y ~ x", {"x": X, "y": y}) for f in (pyreg.tobit, pyreg.ols))
    shrink = math.sqrt(line.df_residual / line.n)
    assert (fit.coef["x"], fit.sigma) == nearly((line.coef["x"], line.sigma * shrink))
    assert (fit.se["x"], fit.sigma_se) == nearly((line.se["x"] * shrink, fit.sigma / 14**0.5))


@rounded
@sampled(indices)
def test_the_mean_of_y_and_its_derivatives(m):
    for law in Censored(1, 3), Censored(left=-1), Censored(right=2):
        curve, latent = CensoredMean(law, 2), NormalDist(m, 2)
        grid = [k / 50 + 0.01 for k in range(-1000, 1000)]
        integral = sum(min(max(v, law.left), law.right) * latent.pdf(v) for v in grid) / 50
        assert curve.mean(m) == pytest.approx(integral, abs=1e-4)
        slope, bend = curve.mean_derivatives(m)
        assert slope == nearly(latent.cdf(law.right) - latent.cdf(law.left))
        assert slope == nearly(slope_of(curve.mean, m))
        assert bend == nearly(slope_of(lambda v, c=curve: c.mean_derivatives(v)[0], m))
        [([of_mean], [of_slope])] = curve.by_own_parameters([m])
        assert of_mean == nearly(slope_of(lambda s, law=law: CensoredMean(law, s).mean(m), 2))
        by_sigma = slope_of(lambda s, law=law: CensoredMean(law, s).mean_derivatives(m)[0], 2)
        assert of_slope == nearly(by_sigma)
