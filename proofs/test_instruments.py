"""With one instrument z, two-stage least squares has the slope Cov(z, y)/Cov(z, x).

The first stage gives x̂ = π₀ + π₁z with π₁ = Cov(z, x)/Var(z). The slope of y on x̂ is then
Cov(z, y)/(π₁ Var(z)), and Var(z) cancels.
"""

from pyreg.least_squares import least_squares
from pyreg.matrix import Matrix
from pyreg.methods.instruments import second_stage_sums, two_stage_estimate

from .kinds import symbolic
from .symbols import ONE, Y, centred, estimate, sums, variable


def two_stages(y, X, Z):
    Pi = Matrix.from_columns(estimate(x, Z).b for x in X)
    return two_stage_estimate(least_squares(second_stage_sums(sums(y, Z), Pi)), sums(y, X))


@symbolic
def test_the_slope_is_the_ratio_of_two_covariances():
    x, z = variable("x"), variable("z")
    assert two_stages(Y, [ONE, x], [ONE, z]).b[1] == (centred(z) @ Y) / (centred(z) @ x)
