"""Lags and cointegration against statsmodels and R, whose answers the lags_from scripts store."""

import json
from pathlib import Path

import pytest

import pyreg

R, STATSMODELS = (
    json.loads(Path(__file__).with_name(f"lags_from_{peer}.json").read_text(encoding="utf-8"))
    for peer in ("r", "statsmodels")
)
MACRO = pyreg.example("macrodata")


def close_to(expected):
    return pytest.approx(expected, rel=1e-8)


def fit_of(formula):
    return pyreg.ols(formula, MACRO, consecutive=True)


@pytest.mark.parametrize("peer", [R, STATSMODELS])
def test_grangers_test(peer):
    test = fit_of("infl ~ lag(infl, 1:4) + lag(unemp, 1:4)").test("lag(unemp, 1:4)")
    assert [test.statistic, test.p] == close_to(peer["granger"])


# Where statsmodels departs from Table 2 of MacKinnon (2010): his coefficient less its own, and the
# power of 1/n. See github.com/statsmodels/statsmodels/issues/10271.
MISCOPIED = {
    ("a constant", 2, 0.01): (11, 2),
    ("a constant", 3, 0.05): (0.0001, 1),
    ("a constant", 5, 0.05): (-0.0001, 1),
}


@pytest.mark.parametrize("case", STATSMODELS["cointegration"], ids=lambda case: case["formula"])
def test_engle_granger_agrees_with_statsmodels(case):
    fit = fit_of(case["formula"])
    tests = [pyreg.engle_granger(fit, case["lags"], alpha=alpha) for alpha in (0.01, 0.05, 0.10)]
    assert (tests[0].statistic, tests[0].p) == close_to((case["statistic"], case["p"]))
    for test, critical in zip(tests, case["critical"]):
        law = test.outcome.distribution
        slip, power = MISCOPIED.get((law.case, law.series, test.alpha), (0, 0))
        critical += slip / law.n**power
        assert test.critical_value == close_to(critical)


def test_engle_granger_agrees_with_r():
    test = pyreg.engle_granger(fit_of("log(realcons) ~ log(realdpi)"), lags=2)
    assert test.statistic == close_to(R["tau"])


@pytest.mark.parametrize("criterion", ["aic", "bic"])
def test_the_criteria_and_the_choice(criterion):
    def choice(formula, **options):
        return pyreg.choose_lags(formula, MACRO, consecutive=True, **options).to_dict()

    plain = choice("infl ~ lag(infl, 1:p) + lag(unemp, 1:p)")
    assert list(plain[criterion].values())[1:] == close_to(STATSMODELS["ardl"][criterion])
    weighted = choice("infl ~ lag(infl, 1:p) + lag(unemp, 0:p)", weights="pop")
    assert list(weighted[criterion].values()) == close_to(R["weighted"][criterion])
    best = choice("unemp ~ lag(unemp, 1:p)", most=12)[f"by_{criterion}"]
    assert best == STATSMODELS["best_ar"][criterion]
