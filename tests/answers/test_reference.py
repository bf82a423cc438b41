"""Agreement with NIST's certified values, with R, and with mpmath."""

import math

import pytest

import pyreg

from ..reference import FOLDER, TEXTBOOK, correct_digits, load, needs_reference, textbook_fit

LINEAR, ANOVA, UNIVARIATE = (
    load(f"nist/{kind}/certified.json") for kind in ("linear", "anova", "univariate")
)


@needs_reference
@pytest.mark.parametrize("name", LINEAR)
def test_nist_linear_sets_to_14_digits(name):
    certified = LINEAR[name]
    fit = pyreg.ols(certified["formula"], pyreg.read_csv(FOLDER / f"nist/linear/{name}.csv"))
    pairs = [
        *zip(fit.coef.values(), certified["coef"], strict=True),
        *zip(fit.se.values(), certified["se"], strict=True),
        (fit.sigma, certified["sigma"]),
        (fit.r2, certified["r2"]),
        (fit.explained_ss, certified["ss_explained"]),
        (fit.residual_ss, certified["ss_residual"]),
    ]
    if certified["f"] == "Infinity":
        assert fit.f == math.inf
    else:
        pairs.append((fit.f, certified["f"]))
    assert min(correct_digits(*pair) for pair in pairs) >= 14
    assert "collinear" not in str(fit)


@needs_reference
@pytest.mark.parametrize("name", ANOVA)
def test_nist_anova_sets_to_14_digits(name):
    fit = pyreg.ols("y ~ C(group)", FOLDER / f"nist/anova/{name}.csv")
    table = fit.anova()
    found = {
        "ss_between": table.model.ss,
        "ss_within": table.residual.ss,
        "f": table.f,
        "r2": fit.r2,
        "sigma": fit.sigma,
    }
    assert min(correct_digits(found[key], value) for key, value in ANOVA[name].items()) >= 14


@needs_reference
@pytest.mark.parametrize("name", UNIVARIATE)
def test_nist_univariate_sets_to_14_digits(name):
    y = pyreg.read_csv(FOLDER / f"nist/univariate/{name}.csv")["y"]
    for column in (y, list(y)):
        assert correct_digits(pyreg.mean(column), UNIVARIATE[name]["mean"]) >= 14
        assert correct_digits(pyreg.stdev(column), UNIVARIATE[name]["sd"]) >= 14


def close(expected, tolerance=1e-8):
    return pytest.approx(expected, rel=tolerance, abs=0)


@needs_reference
@pytest.mark.parametrize("name", TEXTBOOK)
def test_textbook_models_agree_with_r(name):
    fit, expected = textbook_fit(name), dict(TEXTBOOK[name]["expected"])
    if "se_effects_not_counted" in expected:
        ratio = expected["se"][0] / expected["se_effects_not_counted"][0]
        expected["se"], expected["f"] = expected["se_effects_not_counted"], expected["f"] * ratio**2
    else:
        assert list(fit.p.values()) == close(expected["p"], 1e-6)
    assert (fit.n, fit.df_residual) == (expected["n"], expected["df_residual"])
    assert list(fit.coef.values()) == close(expected["coef"])
    assert list(fit.se.values()) == close(expected["se"])
    for key in expected.keys() & {"r2", "adj_r2", "sigma", "f", "aic", "bic", "log_likelihood"}:
        assert getattr(fit, key) == close(expected[key]), key
    if "r2_with_effects" in expected:
        assert fit.effects.r2 == close(expected["r2_with_effects"])
    if "first_difference" not in name:
        assert [fit.coef[term] for term in expected["terms"]] == list(fit.coef.values())
    if "prediction" in expected:
        data = pyreg.read_csv(FOLDER / "textbook" / TEXTBOOK[name]["file"])
        first = {column: values[:1] for column, values in data.items()}
        assert fit.predict(first) == close([expected["prediction"]])
        assert fit.interval(first)[0] == close(expected["mean_interval"])
        assert fit.interval(first, "prediction")[0] == close(expected["prediction_interval"])
    assert max(map(len, str(fit).splitlines())) <= 80


@needs_reference
def test_distributions_agree_with_mpmath():
    kinds = {
        "t": pyreg.StudentT,
        "f": pyreg.FisherF,
        "chi2": pyreg.ChiSquared,
        "normal": pyreg.Normal,
    }
    for point in load("distributions.json"):
        value = getattr(kinds[point["dist"]](*point["df"]), point["fn"])(point["x"])
        assert value == close(float(point["value"]), 1e-11), point
