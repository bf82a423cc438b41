"""Random effects, Hausman's test and Prais–Winsten: awkward data, and refusals."""

import random

import pytest

import pyreg
from pyreg import PyregError, hausman, ols, prais_winsten, random_effects

GRUNFELD = pyreg.example("grunfeld")


def panel(seed=0, units=30, periods=4, effect=1.0):
    gauss, rows = random.Random(seed).gauss, []
    for unit in range(units):
        a, fixed = gauss(0, effect), gauss(0, 1)
        for t in range(periods):
            x, w = gauss(0, 1) + fixed, gauss(0, 1)
            y = x + fixed + a + gauss(0, 1)
            rows.append({"y": y, "x": x, "w": w, "fixed": fixed, "g": unit, "t": t})
    return rows


ROWS = panel()


@pytest.mark.parametrize("seed", range(4))
def test_balanced_panels_agree_with_linearmodels(seed):
    peer = pytest.importorskip("linearmodels.panel")
    rows = panel(seed, units=20 + 5 * seed, periods=2 + seed)
    frame = pytest.importorskip("pandas").DataFrame(rows).assign(one=1.0).set_index(["g", "t"])
    model = peer.RandomEffects(frame["y"], frame[["one", "x", "w"]])
    for mine, theirs in [
        ({}, {}),
        ({"cov": "HC1"}, {"cov_type": "robust"}),
        ({"cluster": "g"}, {"cov_type": "clustered", "cluster_entity": True, "group_debias": True}),
    ]:
        fit, expected = random_effects("y ~ x + w", rows, entity="g", **mine), model.fit(**theirs)
        assert list(fit.coef.values()) == pytest.approx(list(expected.params), rel=1e-9)
        assert list(fit.se.values()) == pytest.approx(list(expected.std_errors), rel=1e-9)
    assert fit.theta == pytest.approx(expected.theta.iloc[0, 0])


def test_with_the_units_means_added_the_slopes_are_those_of_fixed_effects():
    rows = [row for number, row in enumerate(ROWS) if number % 7]
    for row in rows:
        own = [other["x"] for other in rows if other["g"] == row["g"]]
        row["mean"] = sum(own) / len(own)
    fit, fixed = (
        random_effects("y ~ x + mean + fixed", rows, entity="g"),
        ols("y ~ x", rows, absorb="g"),
    )
    assert fit.coef["x"] == pytest.approx(fixed.coef["x"], rel=1e-13) and fit.sigma == fixed.sigma
    assert fit.stages.between.df_residual == 30 - 3  # the mean is counted once
    assert len(set(fit.thetas.values())) == 2
    with pytest.raises(PyregError, match="nothing to test"):
        hausman(fixed, fit)


def test_a_negative_variance_of_the_effects_is_said_and_gives_pooled_least_squares():
    rows = [row | {"y": row["x"] + row["w"] / 9 + (-1) ** row["t"]} for row in ROWS]
    fit, pooled = random_effects("y ~ x", rows, entity="g"), ols("y ~ x", rows)
    assert (fit.theta, fit.sigma_effects, fit.coef, fit.se) == (0, 0, pooled.coef, pooled.se)
    assert "variance of the effects is negative" in " ".join(fit.notes())


@pytest.mark.parametrize(
    ("formula", "options", "message"),
    [
        ("y ~ x", {}, "entity="),
        ("y ~ x", {"entity": "w"}, "seen more than once"),
        ("y ~ x + C(g)", {"entity": "g"}, "means are fitted exactly"),
        ("y ~ x", {"entity": "g", "where": "g == 1"}, "has 1 unit"),
        ("fixed ~ x", {"entity": "g"}, "θ would be 1"),
        ("y ~ x + I(2*x)", {"entity": "g"}, "Perfect collinearity"),
        ("y ~ x", {"entity": "g", "weights": "w"}, "does not take weights="),
    ],
)
def test_random_effects_are_refused_by_name(formula, options, message):
    with pytest.raises(PyregError, match=message):
        random_effects(formula, ROWS, **options)


def test_hausman_says_when_its_matrix_is_not_positive_definite():
    formula = "invest ~ value"
    test = hausman(
        ols(formula, GRUNFELD, absorb="firm"), random_effects(formula, GRUNFELD, entity="firm")
    )
    assert "positive definite" not in " ".join(test.notes)
    rows = [row | {"y": row["y"] + 5 * row["fixed"]} for row in ROWS]
    test = hausman(ols("y ~ x", rows, absorb="g"), random_effects("y ~ x", rows, entity="g"))
    assert all(words in " ".join(test.notes) for words in ("not positive definite", "negative"))


def test_with_clustered_errors_hausman_tests_the_units_means():
    means = {g: sum(row["x"] for row in ROWS if row["g"] == g) / 4 for g in range(30)}
    rows = [row | {"mean": means[row["g"]]} for row in ROWS]
    fixed, random = (
        ols("y ~ x", rows, absorb="g", cluster="g"),
        random_effects("y ~ x", rows, entity="g"),
    )
    test = hausman(fixed, random)
    theta = random.theta
    starred = {"g": [row["g"] for row in rows], "mean": [row["mean"] for row in rows]}
    y_means = {g: sum(row["y"] for row in rows if row["g"] == g) / 4 for g in range(30)}
    starred["y"] = [row["y"] - theta * y_means[row["g"]] for row in rows]
    starred["x"] = [row["x"] - theta * row["mean"] for row in rows]
    assert test.p == pytest.approx(ols("y ~ x + mean", starred, cluster="g").p["mean"])
    assert hausman(random, fixed).p == test.p
    with pytest.raises(PyregError, match='form="means"'):
        hausman(fixed, random, form="contrast")


def test_hausman_takes_effects_as_dummies_and_refuses_fits_that_differ():
    random = random_effects("y ~ x + fixed", ROWS, entity="g")
    absorbed, dummies = ols("y ~ x", ROWS, absorb="g"), ols("y ~ x + C(g)", ROWS)
    assert hausman(dummies, random).statistic == pytest.approx(hausman(absorbed, random).statistic)
    for fixed, message in [
        (ols("y ~ x", ROWS), "no fixed effects"),
        (ols("y ~ x", ROWS, absorb="g", where="t > 0"), "different rows"),
        (ols("w ~ x", ROWS, absorb="g"), "response"),
        (ols("y ~ w", ROWS, absorb="g"), "share no slope"),
        (random, "a fit of ols"),
    ]:
        with pytest.raises(PyregError, match=message):
            hausman(fixed, random)


MACRO = {name: list(pyreg.example("macrodata")[name]) for name in ("infl", "unemp", "date", "cpi")}


def test_prais_winsten_follows_time_and_takes_a_missing_value_for_a_gap():
    holed = MACRO | {"infl": [*MACRO["infl"][:50], None, *MACRO["infl"][51:]]}
    backwards = {name: values[::-1] for name, values in holed.items()}
    fit, by_date = (
        prais_winsten("infl ~ unemp", holed),
        prais_winsten("infl ~ unemp", backwards, time="date"),
    )
    assert (fit.rho, fit.coef, fit.se) == (by_date.rho, by_date.coef, by_date.se)
    assert "1 gap in time" in " ".join(fit.notes())


def test_prais_winsten_is_statsmodels_gls_at_its_rho():
    np, sm = pytest.importorskip("numpy"), pytest.importorskip("statsmodels.api")
    fit, t = prais_winsten("infl ~ 0 + unemp", MACRO), np.arange(203)
    errors = fit.rho ** abs(t[:, None] - t)
    expected = sm.GLS(np.array(MACRO["infl"], float), np.array(MACRO["unemp"], float), errors).fit()
    assert [fit.coef["unemp"], fit.se["unemp"]] == pytest.approx([*expected.params, *expected.bse])


@pytest.mark.parametrize(
    ("formula", "options", "message"),
    [
        ("exp(cpi/10) ~ unemp", {}, "ρ is estimated at 1"),
        ("I(2*unemp) ~ unemp", {}, "exact"),
        ("infl ~ lag(infl) + unemp", {}, "past of the response"),
        ("infl ~ lag(unemp)", {"where": "quarter(date) == 1"}, "consecutive periods"),
    ],
)
def test_prais_winsten_is_refused_by_name(formula, options, message):
    with pytest.raises(PyregError, match=message):
        prais_winsten(formula, MACRO, **options)
