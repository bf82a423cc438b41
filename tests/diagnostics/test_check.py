"""`check` on every kind of fit: its tests keep their size, and its advice is apt and runs."""

import itertools
import json
import random
import re
import shlex

import pytest

import pyreg
from benchmarks import sizes
from pyreg import PyregError, ols
from pyreg.cli.main import main
from pyreg.methods.regression import added_terms_test

from ..reference import FOLDER, needs_reference

CASES = {case.name: case for case in sizes.cases()}
IN_TIME = {"entity": "g", "time": "t"}
GRUNFELD, MACRO = pyreg.example("grunfeld"), pyreg.example("macrodata")


def panel(units, periods, seed=1, **faults):
    return sizes.panel(random.Random(seed), units, periods, **faults)


def words(result):
    return " ".join(str(result).split())


def form(fit):
    return pyreg.check(fit).findings["linearity"].verdict


def advice_runs(fit, data):
    """The findings, once every command that they advise has been run."""
    findings = pyreg.check(fit).findings
    for command in {command for found in findings.values() for command in found.next}:
        assert eval(command, {"pyreg": pyreg, "fit": fit, "data": data}) is not None
    return findings


# Tests keep their size.


@pytest.mark.parametrize("name", ["HC1, 40 rows", "12 clusters of 5, independent", "HAC, 60 rows"])
def test_robust_errors_do_not_make_a_true_line_look_curved(name):
    case, draw = CASES[name], random.Random(1)
    assert sum(form(case.fit(case.data(draw))) == "doubtful" for _ in range(80)) <= 8


@pytest.mark.parametrize("errors", [{"cov": "HC1"}, {"cov": "HAC"}, {"cluster": "g"}])
def test_with_robust_errors_check_finds_what_is_there(errors):
    data, options = panel(40, 6, unequal=True, rho=0.7, bend=2), {**IN_TIME, **errors}
    assert form(ols("y ~ x + z", data, **options)) == "doubtful"
    findings = pyreg.check(ols("y ~ x + z + z^2", data, **options)).findings
    assert findings["no autocorrelation"].verdict.startswith("doubtful")


@pytest.mark.parametrize("column", ["Form", "Variance", "Autocorrelation", "Normality"])
def test_each_violation_is_found(column):
    assert (
        sizes.alarms(CASES["Classical, 120 rows"], 5, 1, **sizes.VIOLATIONS[column])[column] > 0.5
    )


def test_the_statistics_are_those_of_the_public_tests():
    def p_values(fit):
        return [test.p for found in pyreg.check(fit).findings.values() for test in found.tests]

    fit = ols("y ~ x + z", panel(1, 40), time="t")
    names = "reset breusch_pagan white durbin_watson breusch_godfrey shapiro_wilk jarque_bera"
    assert p_values(fit) == [getattr(pyreg, name)(fit).p for name in names.split()]
    fit = ols("y ~ x + z", panel(20, 4), absorb="g", cluster="g", **IN_TIME)
    assert p_values(fit) == [pyreg.reset(fit, form="lm").p, pyreg.wooldridge(fit).p]
    fit = pyreg.poisson("count ~ x + z", panel(1, 40))
    assert p_values(fit)[0] == pyreg.overdispersion(fit).p
    fit = pyreg.random_effects("y ~ x + z", panel(20, 4, shared=True), entity="g")
    assert p_values(fit)[0] == pyreg.hausman(fit, form="means").p


def test_a_sound_model_takes_about_twenty_lines_and_gets_no_advice():
    result = pyreg.check(ols("y ~ x + x^2 + z", panel(1, 80, seed=2)))
    assert len(str(result).splitlines()) <= 21
    assert not any(found.advice or found.next for found in result.findings.values())


@pytest.mark.parametrize("options", [{}, {"entity": "g"}, {"cov": "HC1"}])
def test_autocorrelation_is_not_tested_where_no_order_is_stated(options):
    data = panel(3, 40, rho=0.9)
    found = pyreg.check(ols("y ~ x + z", data, **options)).findings["no autocorrelation"]
    assert (found.verdict, list(found.tests), list(found.next)) == ("not tested", [], [])
    in_time = pyreg.check(ols("y ~ x + z", data, **options | IN_TIME)).findings
    assert in_time["no autocorrelation"].verdict == "doubtful"


def test_a_variable_is_not_said_to_be_collinear_with_its_own_powers():
    data = pyreg.derive(MACRO, unempsq="unemp^2")

    def verdict(formula):
        return pyreg.check(ols(formula, data, time="date")).findings["collinearity"].verdict

    assert verdict("infl ~ unemp + unemp^2") == verdict("infl ~ unemp*m1") == "no cause for concern"
    assert verdict("infl ~ realgdp + realgdp^2 + realcons") == "worth a look"
    assert verdict("infl ~ unemp + unempsq") == "no cause for concern"
    assert verdict("infl ~ realgdp + lag(realgdp)") == "worth a look"


def test_two_tests_of_one_assumption_share_alpha():
    findings = pyreg.check(ols("y ~ x + z", panel(1, 40)), alpha=0.1).findings
    assert [test.alpha for test in findings["equal variance"].tests] == [0.05, 0.05]
    assert [test.alpha for test in findings["linearity"].tests] == [0.1]


def test_check_leaves_out_what_robust_errors_would_fail():
    findings = pyreg.check(ols("y ~ x", panel(12, 5, shared=True), cluster="g")).findings
    for name in ("normality", "equal variance"):
        assert not findings[name].tests and findings[name].left_out


def test_a_lagged_response_in_a_short_panel_is_said_to_bias_the_fit():
    data, formula = panel(20, 4), "dynamic ~ lag(dynamic) + x"
    for fit in (
        ols(formula, data, absorb="g", **IN_TIME),
        ols(f"{formula} + C(g)", data, **IN_TIME),
    ):
        findings = pyreg.check(fit).findings
        assert "Nickell" in findings["linearity"].left_out[0]
        assert not any(found.tests for found in findings.values())
    assert not pyreg.check(ols(formula, data, **IN_TIME)).findings["independence"].tests


@pytest.mark.parametrize("effects", [("y ~ x", {"absorb": "g"}), ("y ~ x + C(g)", {})])
def test_short_groups_leave_out_the_tests_that_they_would_mislead(effects):
    formula, options = effects
    fit = ols(formula, panel(20, 3), **options, **IN_TIME)
    findings = pyreg.check(fit).findings
    for name in ("equal variance", "normality"):
        assert not findings[name].tests and findings[name].left_out
    assert [test.p for test in findings["no autocorrelation"].tests] == [pyreg.wooldridge(fit).p]


# The main point is said.


@needs_reference
def test_a_linear_probability_model_is_told_of_fitted_values_outside_0_and_1():
    data = FOLDER / "textbook/mroz.csv"
    fit = ols("inlf ~ nwifeinc + educ + exper + exper^2 + age + kidslt6 + kidsge6", data)
    advice = pyreg.check(fit).findings["fitted probabilities"].advice
    assert re.findall(r"\d+", advice) == ["753", "16", "0", "17", "1"]


def test_a_linear_probability_model_is_pointed_to_logit_and_robust_errors():
    data = {"x": list(range(12)), "y": [0, 0, 0, 0, 1, 0, 1, 0, 1, 1, 1, 1]}
    findings = advice_runs(ols("y ~ x", data), data)
    assert findings["fitted probabilities"].next == ['pyreg.logit("y ~ x", data)']
    assert "HC3" in findings["equal variance"].next[0]
    assert findings["normality"].verdict == "does not apply"


def test_trending_series_are_pointed_to_a_trend_and_to_unit_roots():
    findings = advice_runs(ols("realcons ~ pop", MACRO, time="date"), MACRO)
    trend, *unit_roots = findings["trends"].next
    assert trend == 'pyreg.ols("realcons ~ pop + trend()", data, time="date")'
    assert [command.split('"')[1] for command in unit_roots] == ["realcons", "pop"]
    assert findings["linearity"].verdict == "doubtful"
    assert not any("^2" in command for command in findings["linearity"].next)
    with_trend = pyreg.check(ols("realcons ~ pop + trend()", MACRO, time="date")).findings
    assert all("dickey_fuller" in command for command in with_trend["trends"].next)
    assert "trends" not in pyreg.check(ols("y ~ x", panel(1, 50), time="t")).findings


# The other estimators.

DATA = panel(16, 6, unequal=True, shared=True, rho=0.5)
DATA["few"] = [count * (g > 1) for count, g in zip(DATA["count"], DATA["g"])]
OTHER_FITS = [
    ("iv", "outcome ~ x + [e ~ z1 + z2]", {}),
    ("iv", "outcome ~ x + [e ~ z]", {"absorb": "g", "weights": "w", "cluster": "g"}),
    ("random_effects", "y ~ x + z", IN_TIME),
    ("random_effects", "curved ~ C(t)", {**IN_TIME, "cluster": "g"}),
    ("prais_winsten", "curved ~ x + z", IN_TIME),
    ("prais_winsten", "y ~ x + C(g)", {**IN_TIME, "cov": "HC1"}),
    ("logit", "yes ~ x + z", {}),
    ("probit", "yes ~ x + lag(z)", {**IN_TIME, "cluster": "g"}),
    ("poisson", "few ~ x", {}),
    ("poisson", "few ~ x + z", {**IN_TIME, "absorb": "g", "cov": "HAC"}),
    ("nls", "curved ~ a * x^b", {"start": {"a": 10, "b": 1}}),
    ("nls", "curved ~ a * exp(b * x)", {"start": {"a": 5, "b": 1}, "weights": "w"}),
]


@pytest.mark.parametrize(("estimator", "formula", "options"), OTHER_FITS)
def test_every_estimator_is_checked_and_reported_on(estimator, formula, options):
    fit = getattr(pyreg, estimator)(formula, DATA, **options)
    findings = advice_runs(fit, DATA)
    assert any(found.tests for found in findings.values())
    for found in findings.values():
        assert found.advice or "doubtful" not in found.verdict
        assert found.left_out or found.verdict != "not tested"
        assert all(0 <= test.p <= 1 for test in found.tests)
    report = pyreg.report(fit)
    assert "check" in report.parts and "nan" not in words(report.parts["check"]).split()
    for name, test in [("linearity", pyreg.reset), ("normality", pyreg.jarque_bera)]:
        if name in fit.not_assumed:
            with pytest.raises(PyregError, match=name):
                test(fit)
        elif findings[name].tests and fit.covariance.is_classical:
            assert test(fit).p == findings[name].tests[-1].p


@pytest.mark.parametrize("formula", ["y ~ x + z", "y ~ 0 + x"])
def test_a_transformed_fit_has_the_chow_test_of_its_transformed_rows(formula):
    data = panel(1, 30, rho=0.6)
    fit = pyreg.prais_winsten(formula, data, time="t")

    def transformed(x):
        return [
            x[0] * (1 - fit.rho**2) ** 0.5,
            *(b - fit.rho * a for a, b in itertools.pairwise(x)),
        ]

    X = [data.get(name, [1] * 30) for name in fit.coef]
    products = [[value * (t > 11) for t, value in enumerate(x)] for x in X]
    X, products = ([transformed(x) for x in columns] for columns in (X, products))
    by_hand = added_terms_test(X, products, transformed(data["y"]))
    assert pyreg.chow(fit, "t > 11").statistic == pytest.approx(by_hand.statistic)


def test_the_checks_of_instruments():
    data = panel(1, 200)
    findings = pyreg.check(fit := pyreg.iv("outcome ~ x + [e ~ z1 + z2]", data)).findings
    names = ("strong instruments", "valid instruments", "need for instruments")
    expected = (pyreg.first_stage_f(fit), pyreg.sargan(fit), pyreg.wu_hausman(fit))
    assert [findings[name].tests[0].p for name in names] == [test.p for test in expected]
    assert findings["need for instruments"].verdict == "needed"
    weak = pyreg.check(pyreg.iv("outcome ~ x + [e ~ z]", data)).findings
    assert weak["strong instruments"].verdict == "doubtful"
    assert weak["valid instruments"].verdict == "cannot be tested"
    invalid = pyreg.check(pyreg.iv("outcome ~ [e ~ z1 + x]", data)).findings
    assert invalid["valid instruments"].verdict == "doubtful"


def test_overdispersed_counts_are_pointed_to_robust_errors():
    data = panel(1, 100)
    data["tripled"] = [3 * count for count in data["count"]]

    def finding(formula, **options):
        return pyreg.check(pyreg.poisson(formula, data, **options)).findings["no overdispersion"]

    assert finding("count ~ x + z").verdict == "no evidence against"
    assert finding("tripled ~ x + z").next == ('pyreg.poisson("tripled ~ x + z", data, cov="HC0")',)
    assert finding("tripled ~ x + z", cov="HC0").verdict == "doubtful, but allowed for"


def test_a_curve_is_mended_in_a_poisson_fit_with_groups_of_zeros():
    data = dict(DATA, bent=[round(9 * z * z) * (g > 1) for z, g in zip(DATA["z"], DATA["g"])])
    found = advice_runs(pyreg.poisson("bent ~ z", data, absorb="g"), data)["linearity"]
    assert 'pyreg.poisson("bent ~ z + z^2", data, absorb="g")' in found.next


def test_a_logit_is_checked_as_r_would():
    """anova(m, update(m, ~ . + I(eta^2) + I(eta^3)), test = "Rao"), and cooks.distance(m).

    Chow's is the same test of the products with a group's dummy.
    """
    data = {"x": list(range(12)), "y": [0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0, 1]}
    findings = pyreg.check(pyreg.logit("y ~ x", data)).findings
    assert findings["linearity"].tests[0].statistic == pytest.approx(0.0120308, abs=1e-7)
    fit = pyreg.logit("y ~ x", data | {"odd": [0, 1] * 6})
    assert max(pyreg.influence(fit).cooks_distance) == pytest.approx(0.51, abs=0.005)
    assert pyreg.chow(fit, "odd").statistic == pytest.approx(3.1052389, abs=1e-6)


@pytest.mark.parametrize("options", [IN_TIME, {"weights": "w", **IN_TIME}])
def test_a_straight_line_by_nls_has_the_checks_of_ols(options):
    curve = pyreg.check(pyreg.nls("y ~ a + b*x", DATA, {"a": 0, "b": 0}, **options)).findings
    line = pyreg.check(ols("y ~ x", DATA, **options)).findings
    for name in ("linearity", "no autocorrelation", "normality"):
        mine, theirs = ([test.statistic for test in found[name].tests] for found in (curve, line))
        assert mine and mine == pytest.approx(theirs, rel=1e-6), name
    assert curve["influential rows"].figure == line["influential rows"].figure


@pytest.mark.parametrize(("units", "is_tested"), [(12, False), (30, True)])
def test_small_panels_leave_out_the_tests_that_reject_too_often(units, is_tested):
    fit = pyreg.random_effects("y ~ x", panel(units, 4, shared=True), cluster="g", **IN_TIME)
    findings = pyreg.check(fit).findings
    for name in ("uncorrelated effects", "no autocorrelation"):
        assert bool(findings[name].tests) == is_tested != bool(findings[name].left_out)


def test_effects_that_move_with_a_regressor_are_found():
    data = dict(DATA, x=[x + g for x, g in zip(DATA["x"], DATA["g"])])
    data["y"] = [x + 3 * g + u for x, g, u in zip(data["x"], data["g"], data["z1"])]
    found = advice_runs(pyreg.random_effects("y ~ x", data, entity="g"), data)[
        "uncorrelated effects"
    ]
    assert found.next == ('pyreg.ols("y ~ x", data, entity="g", absorb="g")',)


@pytest.mark.parametrize(
    "arguments",
    [
        'example:macrodata "realcons ~ pop" --time date',
        'example:engel "foodexp ~ a * income^b" --start a=1,b=1',
        'example:grunfeld "invest ~ value" --model random-effects --entity firm',
        'example:grunfeld "invest ~ capital + [value ~ lag(value)]" --entity firm --time year',
    ],
)
def test_the_commands_advised_for_any_estimator_run(arguments, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert main(["check", *shlex.split(arguments), "--format", "json"]) == 0
    findings = json.loads(capsys.readouterr().out)["findings"].values()
    commands = set(itertools.chain.from_iterable(found["next"] for found in findings))
    assert commands
    for command in commands:
        assert main(shlex.split(command)[1:]) == 0, command
