"""Censored responses, rates and shares: what they must equal, and what they refuse."""

import math

import pytest

import pyreg

DATA = {
    "x": [0, 1, 2, 3, 4, 5, 6, 7],
    "y": [0, 0, 2, 1, 4, 4, 9, 3],
    "t": [1, 2, 3, 1, 5, 5, 9, 4],
}


@pytest.mark.parametrize(
    ("formula", "options", "cause"),
    [
        ("y ~ x", {"left": 1}, "row 1"),
        ("y ~ x", {"right": 4}, "row 7"),
        ("y ~ x", {"right": -1}, "below right"),
        ("y ~ x", {"left": "0"}, "finite number"),
        ("I(y > 2) ~ x", {"right": 1}, "Every row is censored"),
        ("y ~ x + I(x < 2)", {}, "Separation"),
        ("I(2 * x) ~ x", {}, "exactly"),
        ("I((x - 3) * (x > 3)) ~ x", {}, "exactly"),
        ("y ~ x", {"cov": "HC3"}, "HC1"),
        ("y ~ x", {"absorb": "t"}, "dummies"),
    ],
)
def test_tobit_refuses(formula, options, cause):
    with pytest.raises(pyreg.PyregError, match=cause):
        pyreg.tobit(formula, DATA, **options)


@pytest.mark.parametrize(("scale", "shift"), [(1e-30, 0), (1e30, 0), (1, 10**12)])
def test_tobit_follows_the_units_of_y(scale, shift):
    fit = pyreg.tobit("y ~ x", DATA)
    moved = pyreg.tobit("y ~ x", DATA | {"y": [scale * y + shift for y in DATA["y"]]}, left=shift)
    assert moved.coef["x"] / scale == pytest.approx(fit.coef["x"], rel=1e-9)
    assert moved.sigma_se / scale == pytest.approx(fit.sigma_se, rel=1e-9)


def test_the_steps_of_tobit_climb_to_its_estimates():
    fit = pyreg.tobit("y ~ x", DATA, right="none")
    first, *_, last = pyreg.explain(fit).iterations
    assert first.log_likelihood < last.log_likelihood == fit.log_likelihood
    assert last.coef["γ: x"] / last.coef["τ"] == pytest.approx(fit.coef["x"])


def test_a_change_is_the_difference_of_two_predictions():
    fit = pyreg.tobit("y ~ x", DATA)
    before, after = fit.predict({"x": [1, 3]})
    assert pyreg.change(fit, {"x": 2}, at={"x": 1}).estimate == pytest.approx(after - before)


def test_a_ratio_test_needs_the_same_limits_and_exposure():
    small, large = pyreg.tobit("y ~ 1", DATA), pyreg.tobit("y ~ x", DATA)
    gain = large.log_likelihood - small.log_likelihood
    assert pyreg.lr_test(small, large).statistic == pytest.approx(2 * gain)
    with pytest.raises(pyreg.PyregError, match="not nested"):
        pyreg.lr_test(small, pyreg.tobit("y ~ x", DATA, right=9))
    with pytest.raises(pyreg.PyregError, match="not nested"):
        pyreg.lr_test(pyreg.poisson("y ~ 1", DATA), pyreg.poisson("y ~ x", DATA, exposure="t"))


def test_a_count_is_in_proportion_to_its_exposure():
    fit = pyreg.poisson("y ~ .", DATA, exposure="t")
    one, three, unknown = fit.predict({"x": [2, 2, 2], "t": [1, 3, None]})
    assert three == pytest.approx(3 * one) and math.isnan(unknown)
    assert fit.predict(DATA) == pytest.approx(fit.fitted)
    both = pyreg.poisson("y ~ x + log(t)", DATA, exposure="t")
    assert list(pyreg.marginal_effects(both)) == ["x"]
    with pytest.raises(pyreg.PyregError, match="exposure"):
        pyreg.change(both, {"t": "10%"})
    with pytest.raises(pyreg.PyregError, match="above 0"):
        pyreg.poisson("y ~ t", DATA, exposure="x")


@pytest.mark.parametrize("estimator", [pyreg.logit, pyreg.probit])
def test_groups_are_fitted_as_their_members_are(estimator):
    members = [(x, int(i < y)) for x, y, t in zip(*DATA.values()) for i in range(t)]
    single = estimator("y ~ x", dict(zip("xy", zip(*members))))
    grouped = estimator("I(y / t) ~ x", DATA, weights="t")
    for name in ("coef", "se", "log_likelihood", "pseudo_r2", "share_correct"):
        assert grouped.to_dict()[name] == pytest.approx(single.to_dict()[name], rel=1e-9)
