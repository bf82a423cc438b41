"""Two-stage least squares, by several routes.

**Statement.** Suppose that Z has full rank, and so has X̂ = ZΠ, the fit of X on Z.

1. With one instrument z for one regressor x, the slope is Cov(z, y)/Cov(z, x). If z is a dummy,
   that is Wald's ratio: the gap in the mean of y between its two groups, over the gap in that of x.
2. Regressing y on X̂, the closed form (X'PX)⁻¹X'Py with P = Z(Z'Z)⁻¹Z', and regressing y on X and
   the first stage's residuals (the control function) all give the same b.
3. With Z = X it is least squares.
4. The model's residuals are y − Xb. The second stage's own exceed them by b times the first stage's
   residuals, so its standard errors are wrong, and may be too large or too small.
5. Sargan's nR² is n e'Pe / e'e. With no spare instrument it is zero. Hansen's J is the same number
   if its filling supposes equal variances.
6. With one endogenous regressor, the Wu–Hausman test is the F test of the control function's
   extra term. With several, each of the others takes one instrument from a first-stage F's count.

**Derivation.** The first stage gives x̂ = π₀ + π₁z with π₁ = Cov(z, x)/Var(z). The slope of y on x̂
is then Cov(z, y)/(π₁ Var(z)), and Var(z) cancels. A dummy's covariance with anything is its own
variance times the gap in means. That is 1.

X̂ = PX and P'P = P, which turns the second stage into the closed form. With V = X − X̂, the columns
X and V span what X̂ and V do. Those two are orthogonal, so adding V leaves the coefficients of X̂,
and so of X, alone. That is 2. If Z = X then X̂ = X, which is 3, and y − X̂b = (y − Xb) + Vb is 4.

The second stage's normal equations give X̂'e = 0, as X̂'V = 0. So of the space that Z spans, only the
part r that is orthogonal to X̂ can explain e, and e'Pe = e'r(r'r)⁻¹r'e. That is 5.
The statements in 6 are definitions, and are checked as such.
"""

from fractions import Fraction

import pytest
from hypothesis import assume

import pyreg
from pyreg.descriptive import mean
from pyreg.elimination import inverse, rank, solve
from pyreg.exact import square_root
from pyreg.inference import coefficient_covariance, nested_f_statistic
from pyreg.least_squares import fitted_values, least_squares
from pyreg.matrix import Matrix, dot
from pyreg.methods.instruments import (
    conditional_f,
    first_stage_f,
    hansen,
    sargan,
    two_stage_least_squares,
    wu_hausman,
)
from pyreg.moments import sums_of_products, with_intercept
from pyreg.testing.strategies import data_sets

from .kinds import close_to, counterexample, example, rounded, sampled, symbolic
from .routes import Regression, are_roundings, minus, table, times
from .symbols import ONE, Y, centred, combination, estimate, fitted, residual, sums, variable

x, w, z, z2 = map(variable, ["x", "w", "z", "z2"])
for_each_model = pytest.mark.parametrize(
    ("X", "Z"),
    [([ONE, x], [ONE, z]), ([w, x], [w, z]), ([x], [z, z2])],
    ids=["an intercept", "an exogenous regressor", "a spare instrument"],
)

ROWS = {
    "y": [3, 1, 4, 1, 5, 9, 2, 6, 5],
    "x": [2, 7, 1, 8, 2, 8, 1, 8, 3],
    "x2": [1, 4, 1, 4, 2, 1, 3, 5, 6],
    "d": [0, 1, 0, 1, 1, 1, 0, 0, 0],
    "z": [1, 6, 1, 8, 0, 3, 3, 9, 8],
    "z2": [1, 7, 3, 2, 0, 5, 0, 8, 0],
}


def two_stages(y, X, Z):
    """The second stage on symbols. A sampled test below holds the chapter to the closed form."""
    return estimate(y, [fitted(column, Z) for column in X])


def columns(*names):
    return [[1] * len(ROWS["y"]), *(ROWS[name] for name in names)]


def on_rows(y, X, Z):
    """The two stages on numbers: the estimate, and its residuals."""
    stages = two_stage_least_squares(X, Z, y)
    return stages.estimate, stages.residuals


def left_by(Z, y):
    return least_squares(sums_of_products(Z, y)).residual_ss


@symbolic
def test_the_slope_is_the_ratio_of_two_covariances():
    assert two_stages(Y, [ONE, x], [ONE, z]).b[1] == (centred(z) @ Y) / (centred(z) @ x)


@example
def test_with_a_dummy_for_instrument_it_is_the_wald_ratio():
    def gap(values):
        groups = [[v for v, d in zip(values, ROWS["d"]) if d == level] for level in (0, 1)]
        return mean(groups[1]) - mean(groups[0])

    wald = gap(ROWS["y"]) / gap(ROWS["x"])
    assert on_rows(ROWS["y"], columns("x"), columns("d"))[0].b[1] == wald
    assert pyreg.iv("y ~ [x ~ d]", ROWS).exact.coef["x"] == wald


@symbolic
@for_each_model
def test_two_stages_the_closed_form_and_the_control_function_agree(X, Z):
    fit = two_stages(Y, X, Z)
    XtZ, (_, ZtZ, Zty, _) = Matrix([a @ b for b in Z] for a in X), sums(Y, Z)
    weighted = XtZ @ inverse(ZtZ)
    assert fit.b == tuple(solve(weighted @ XtZ.T, weighted @ Zty))

    assert fit.b == estimate(Y, [*X, residual(x, Z)]).b[:-1]


@sampled(data_sets(least=3))
def test_a_fit_is_the_closed_form_with_the_residuals_of_the_regressors_themselves(data):
    y, (x, *instruments) = data
    X, Z = with_intercept(x), with_intercept(*instruments)
    XtP = X.T @ Z @ inverse(Z.T @ Z) @ Z.T
    assume(rank(XtP) == 2)  # the instruments must move x
    bread = inverse(XtP @ X)
    b = bread @ (XtP @ y)
    e = minus(y, X @ b)
    stages = two_stage_least_squares(X, Z, y)
    assert stages.estimate == (tuple(b), bread, dot(e, e), len(y) - 2)
    assert stages.residuals == e
    fit = pyreg.iv("y ~ [x1 ~ x2 + x3]", table(data.xs, y=y))
    assert (*fit.exact.coef.values(), fit.exact.residual_ss) == (*b, dot(e, e))
    variances = times(dot(e, e) / (len(y) - 2), bread.diagonal)
    assert are_roundings(fit.se.values(), map(square_root, variances))


@rounded
@example
def test_wu_and_hausman_test_the_control_function():
    first_stage = Regression(ROWS["x"], [ROWS["z"], ROWS["z2"]])
    control = Regression(ROWS["y"], [ROWS["x"], first_stage.residuals])
    fit = pyreg.iv("y ~ [x ~ z + z2]", ROWS)
    assert tuple(fit.exact.coef.values()) == control.b[:2]
    assert pyreg.wu_hausman(fit).statistic == close_to(control.fit.t["x2"] ** 2)
    assert pyreg.first_stage_f(fit, "x").statistic == close_to(first_stage.fit.f)
    stages = two_stage_least_squares(columns("x"), columns("z", "z2"), ROWS["y"])
    assert wu_hausman(stages).statistic == pyreg.wu_hausman(fit).statistic
    assert first_stage_f(stages, ROWS["x"]).statistic == pyreg.first_stage_f(fit).statistic


@counterexample
def test_two_regressors_cannot_share_one_instrument():
    with pytest.raises(pyreg.CollinearityError):
        two_stage_least_squares(columns("x", "x2"), columns("z"), ROWS["y"])


@symbolic
def test_with_the_regressors_as_their_own_instruments_it_is_least_squares():
    assert two_stages(Y, [ONE, x], [ONE, x]) == estimate(Y, [ONE, x])


@symbolic
@for_each_model
def test_the_residuals_are_those_of_the_regressors_themselves(X, Z):
    fit = two_stages(Y, X, Z)
    e = Y - combination(X, fit.b)
    own = Y - combination([fitted(column, Z) for column in X], fit.b)
    gap = own - e - combination([residual(column, Z) for column in X], fit.b)
    assert gap @ gap == 0
    assert all(fitted(column, Z) @ e == 0 for column in X)


@counterexample
def test_the_second_stages_own_standard_errors_are_wrong_either_way():
    X, Z = columns("x"), columns("z")
    x_hat = fitted_values(Z, least_squares(sums_of_products(Z, ROWS["x"])).b)
    ratios = []
    for y in ROWS["y"], [a + 5 * b for a, b in zip(ROWS["y"], ROWS["x"])], ROWS["d"]:
        right, own = on_rows(y, X, Z)[0], least_squares(sums_of_products([X[0], x_hat], y))
        assert own.b == right.b
        ratios.append(coefficient_covariance(own)[1, 1] / coefficient_covariance(right)[1, 1])
    assert min(ratios) < 1 < max(ratios)


@symbolic
def test_with_no_spare_instrument_sargans_statistic_is_zero():
    fit = two_stages(Y, [ONE, x], [ONE, z])
    assert not any(estimate(Y - combination([ONE, x], fit.b), [ONE, z]).b)


@example
def test_sargan_measures_the_part_of_e_in_the_instruments_and_hansen_generalises_it():
    n, X, Z = len(ROWS["y"]), columns("x"), columns("z", "z2")
    stages = two_stage_least_squares(X, Z, ROWS["y"])
    e, outcome = stages.residuals, sargan(stages)
    _, ZtZ, Zte, ete = sums_of_products(Z, e)
    assert outcome.statistic == float(n * dot(Zte, solve(ZtZ, Zte)) / ete) > 0
    assert outcome.distribution.df == hansen(stages).distribution.df == (1,)
    assert pyreg.sargan(pyreg.iv("y ~ [x ~ z + z2]", ROWS)).statistic == outcome.statistic

    def with_equal_variances(R, e):
        [r] = R
        return dot(r, e) ** 2 / (dot(r, r) * Fraction(ete, n))

    assert hansen(stages, with_equal_variances).statistic == outcome.statistic
    robust = pyreg.iv("y ~ [x ~ z + z2]", ROWS, cov="HC0")
    assert pyreg.sargan(robust).statistic == hansen(stages).statistic


@example
@rounded
def test_the_conditional_f_counts_only_the_instruments_that_the_other_regressors_leave():
    Z = columns("d", "z", "z2")
    _, rest = on_rows(ROWS["x"], columns("x2"), Z)
    restricted, full, df = left_by(columns(), rest), left_by(Z, rest), len(rest) - len(Z)
    stages = two_stage_least_squares(columns("x", "x2"), Z, ROWS["y"])
    expected = nested_f_statistic(restricted, full, 2, df)
    assert conditional_f(stages, ROWS["x"]) == close_to(float(expected))
