"""The tests of the assumptions: against R, against their definitions, and on awkward fits."""

import json
import math
import random
import shlex
from fractions import Fraction

import pytest

import pyreg
from pyreg import PyregError, ols
from pyreg.cli.main import main
from pyreg.diagnostics.next_steps import folded
from pyreg.numeric.laws.durbin_watson import chance_positive

from ..reference import FOLDER, TEXTBOOK, needs_reference, textbook_fit

TESTS = [
    pyreg.reset,
    pyreg.durbin_watson,
    pyreg.breusch_godfrey,
    pyreg.breusch_pagan,
    pyreg.white,
    pyreg.jarque_bera,
    pyreg.shapiro_wilk,
]


def close(expected, tolerance=1e-9):
    return pytest.approx(expected, rel=tolerance, abs=0)


def panel(units=8, periods=5, seed=1, rho=0.0, spread=0.0):
    draw, rows = random.Random(seed), []
    for g in range(units):
        effect, u = draw.gauss(0, 2), 0
        for t in range(periods):
            x, z = draw.randint(10, 900), draw.randint(-50, 50)
            u = rho * u + draw.gauss(0, 1) * (x / 400) ** spread
            y = round(1000 * (x / 100 + z / 50 + effect + u))
            rows.append({"g": g, "t": t, "x": x, "z": z, "y": y, "w": draw.randint(1, 4) ** 2})
    return rows


def changed(rows, **columns):
    return [row | {name: make(row) for name, make in columns.items()} for row in rows]


def beside(rows, **columns):
    return [row | {name: v[i] for name, v in columns.items()} for i, row in enumerate(rows)]


ROWS = panel()
FIT = ols("y ~ x + z", ROWS)


@needs_reference
@pytest.mark.parametrize("name", [n for n, case in TEXTBOOK.items() if not case["options"]])
def test_textbook_diagnostics_agree_with_r(name):
    fit, expected = textbook_fit(name), TEXTBOOK[name]["expected"]
    for key in expected.keys() & {test.__name__ for test in TESTS[:-1]}:
        assert getattr(pyreg, key)(fit).statistic == close(expected[key], 1e-6), key
    if "durbin_watson_p" in expected:
        assert pyreg.durbin_watson(fit).p == pytest.approx(expected["durbin_watson_p"], abs=1e-4)
    if "reset" not in expected:
        with pytest.raises(PyregError, match="nothing to try"):
            pyreg.reset(fit)
    shapiro = pyreg.shapiro_wilk(fit)
    assert {"w": shapiro.statistic, "p": shapiro.p} == close(expected["shapiro_wilk"], 1e-4)
    for term, value in expected.get("vif", {}).items():
        assert pyreg.vif(fit)[term] == close(value, 1e-6)


@pytest.mark.parametrize("options", [{}, {"weights": "w"}, {"absorb": ["g", "t"], "weights": "w"}])
def test_influence_is_what_leaving_a_row_out_shows(options):
    fit = ols("y ~ x + z", ROWS, **options)
    found, p = pyreg.influence(fit), fit.n - fit.df_residual
    weights = [row["w"] if options else 1 for row in ROWS]
    assert sum(found.leverage) == close(p)
    for i in (0, 17):
        without = ols("y ~ x + z + own", beside(ROWS, own=[j == i for j in range(40)]), **options)
        assert found.studentized[i] == close(without.t["own"])
        moves = [w * (a - b) ** 2 for w, a, b in zip(weights, fit.fitted, without.fitted)]
        moves[i] = weights[i] * (fit.fitted[i] - without.fitted[i] + without.coef["own"]) ** 2
        assert found.cooks_distance[i] == close(sum(moves) / (p * fit.sigma**2))


def test_influence_names_rows_as_the_user_counts_them_and_survives_extremes():
    data = {"x": [None, 1, 2, 3, 4, 5, 6], "y": [0, 1, 3, 2, 5, 4, 10**12], "d": [0, 1] + [0] * 5}
    found = pyreg.influence(ols("y ~ x", data))
    assert found.place(found.most_influential()[0]) == "row 7"
    assert found.studentized[5] == close(ols("y ~ x + I(x == 6)", data).t["I(x == 6)"])
    pinned = pyreg.influence(ols("y ~ x + d", data))
    assert pinned.leverage[0] == 1 and math.isnan(pinned.cooks_distance[0])
    assert "row 2" in str(pinned)


@pytest.mark.parametrize("test", TESTS)
@pytest.mark.parametrize("scale", [Fraction(10) ** 250, Fraction(10) ** -250])
def test_units_and_origins_do_not_matter(test, scale):
    rows = changed(ROWS, y=lambda r: (r["y"] + 10**18) * scale, x=lambda r: r["x"] + 10**15)
    found, usual = test(ols("y ~ x + z", rows)), test(FIT)
    assert (found.statistic, found.p) == close((usual.statistic, usual.p))
    assert found.df == usual.df


@pytest.mark.parametrize("test", TESTS)
def test_four_steps_and_a_critical_value_that_agrees_with_p(test):
    result = test(FIT)
    assert max(map(len, str(result).splitlines())) <= 80
    if result.p <= 0.5:
        assert test(FIT, alpha=result.p).critical_value == close(result.statistic, 1e-7)
    (low, high), law = result.bounds, result.outcome.distribution
    assert law.cdf(low) + law.sf(high) == close(0.05)
    assert result.rejects == (not low < result.statistic < high)
    x = law.ppf(0.3)
    assert law.pdf(x) == close((law.cdf(x + 1e-5) - law.cdf(x - 1e-5)) / 2e-5, 1e-4)


@pytest.mark.parametrize("test", TESTS)
def test_exact_fits_and_other_things_are_refused(test):
    with pytest.raises(PyregError, match="exact"):
        test(ols("y ~ x", changed(ROWS, y=lambda r: 0.7 * r["x"] + 0.1)))
    with pytest.raises(PyregError, match="not a list"):
        test([1, 2, 3])


def with_index(fit):
    return changed(ROWS, f=lambda r: fit.coef["x"] * r["x"] + fit.coef["z"] * r["z"])


COVARIANCES = [{}, {"cov": "HC3"}, {"cluster": "g"}, {"cov": "HAC", "entity": "g", "time": "t"}]


@pytest.mark.parametrize("errors", COVARIANCES)
def test_chow_is_the_f_test_of_the_products(errors):
    rows = changed(ROWS, d=lambda r: int(r["z"] > 0))
    expected = ols("y ~ x*d", rows, **errors).test("d = 0, x:d = 0")
    assert pyreg.chow(ols("y ~ x", rows, **errors), "d").p == close(expected.p)


def test_named_tests_give_the_answer_key():
    """From Stata's xtserial, and R's lmtest, sandwich and car."""
    grunfeld, formula = pyreg.example("grunfeld"), "invest ~ value + capital"
    by_firm = {"entity": "firm", "time": "year"}
    for fit in (
        ols(formula, grunfeld, absorb="firm", **by_firm),
        ols(f"{formula} + firm", grunfeld, **by_firm),
        pyreg.random_effects(formula, grunfeld, **by_firm),
    ):
        assert (wooldridge(fit).statistic, wooldridge(fit).df) == (close(266.05, 2e-5), (1, 10))
    assert pyreg.reset(ols(formula, grunfeld, cov="HC1")).statistic == close(16.441, 3e-5)
    phillips = ols("infl ~ unemp", "example:macrodata", cov="HC1")
    assert pyreg.chow(phillips, "year > 1981").statistic == close(13.674, 4e-5)
    by_year = ols("invest ~ value + C(year)", grunfeld)
    assert pyreg.breusch_pagan(by_year).statistic == close(76.498, 1e-5)
    engel = ols("foodexp ~ income", "example:engel", weights="1/income")
    assert pyreg.white(engel, form="fitted").statistic == close(125.96, 4e-5)


def test_wooldridges_test_is_the_same_for_absorbed_periods_as_for_their_dummies():
    absorbed = ols("y ~ x", ROWS[1:], absorb=["g", "t"], entity="g", time="t")
    dummies = ols("y ~ x + C(t)", ROWS[1:], entity="g", time="t")
    assert pyreg.wooldridge(absorbed).p == close(pyreg.wooldridge(dummies).p)
    for unfit in (FIT, ols("y ~ x", panel(9, 2), entity="g", time="t"), [1]):
        with pytest.raises(PyregError):
            pyreg.wooldridge(unfit)


@pytest.mark.parametrize("errors", COVARIANCES[1:])
@pytest.mark.parametrize("test", [pyreg.breusch_pagan, pyreg.white, pyreg.breusch_godfrey])
def test_n_r_squared_does_not_depend_on_the_covariance(test, errors):
    in_time = {"entity": "g", "time": "t"}
    robust, classical = (ols("y ~ x + z", ROWS, **in_time | more) for more in (errors, {}))
    assert test(robust).statistic == close(test(classical).statistic)


def test_sargan_is_n_r_squared_however_many_the_dummies():
    fit = pyreg.iv("y ~ C(g) + [x ~ z + w]", ROWS)
    by_hand = ols("e ~ C(g) + z + w", beside(ROWS, e=fit.residuals))
    assert pyreg.sargan(fit).statistic == close(40 * by_hand.r2)


def test_clustered_hansens_j_agrees_with_linearmodels():
    models, pandas = pytest.importorskip("linearmodels.iv"), pytest.importorskip("pandas")
    frame = pandas.DataFrame(ROWS)
    model = models.IVGMM.from_formula(
        "y ~ 1 + [x ~ z + w]", frame, weight_type="clustered", clusters=frame["g"]
    )
    found = pyreg.sargan(pyreg.iv("y ~ [x ~ z + w]", ROWS, cluster="g"))
    assert found.statistic == close(model.fit().j_stat.stat, 1e-7)


@pytest.mark.parametrize("errors", COVARIANCES)
@pytest.mark.parametrize("options", [{}, {"weights": "w"}, {"absorb": ["g", "t"]}])
def test_reset_is_the_f_test_of_the_powers(options, errors):
    options = options | errors
    fit = ols("y ~ x + z", ROWS, **options)
    expected = ols("y ~ x + z + f^2 + f^3", with_index(fit), **options).test("f^2 = 0, f^3 = 0")
    assert pyreg.reset(fit).statistic == close(expected.statistic)
    assert pyreg.reset(fit).df == expected.df


def scores_of_the_powers(fit, **options):
    """Each power's residuals on the regressors, times the fit's own weighted residuals."""
    weights = [row["w"] if "weights" in options else 1 for row in ROWS]
    powers = (ols(f"I(f^{p}) ~ x + z", with_index(fit), **options).residuals for p in (2, 3))
    return [[r * w * e for r, w, e in zip(power, weights, fit.residuals)] for power in powers]


def explained_by(a, b):
    """The textbook's recipe: regress a column of ones on the scores."""
    return ols("one ~ 0 + a + b", {"one": [1] * len(a), "a": a, "b": b})


@pytest.mark.parametrize("options", [{}, {"weights": "w"}, {"absorb": "g"}])
@pytest.mark.parametrize("errors", [{"cov": "HC0"}, {"cov": "HC3"}, {"cov": "HAC", "lags": 0}])
def test_the_lm_form_of_reset_is_the_robust_lm_test(options, errors):
    fit = ols("y ~ x + z", ROWS, entity="g", time="t", **options, **errors)
    lm = explained_by(*scores_of_the_powers(fit, **options)).explained_ss
    if "absorb" in options:
        lm *= fit.df_residual / fit.n
    assert pyreg.reset(fit, form="lm").statistic == close((lm / 2) / ((40 - lm) / 38))
    assert pyreg.reset(fit, form="lm").df == (2, 38)


@pytest.mark.parametrize("options", [{}, {"absorb": "g"}])
def test_with_clusters_reset_uses_their_totals(options):
    fit = ols("y ~ x + z", ROWS, cluster="g", **options)
    scores = scores_of_the_powers(fit, **options)
    totals = [[sum(score[start : start + 5]) for start in range(0, 40, 5)] for score in scores]
    assert pyreg.reset(fit, form="lm").statistic == close(explained_by(*totals).f)
    with pytest.raises(PyregError, match="too few groups of t"):
        pyreg.reset(ols("y ~ x + z", ROWS, cluster="t", **options), form="lm")


@pytest.mark.parametrize("options", [{}, {"weights": "w"}, {"absorb": "g"}])
def test_the_robust_lm_test_of_terms_is_what_their_scores_explain(options):
    smaller = ols("y ~ t", ROWS, **options)
    weights = [row["w"] if "weights" in options else 1 for row in ROWS]
    unexplained = (ols(f"{term} ~ t", ROWS, **options).residuals for term in "xz")
    scores = [[r * w * e for r, w, e in zip(rs, weights, smaller.residuals)] for rs in unexplained]
    lm = explained_by(*scores).explained_ss
    if "absorb" in options:
        lm *= smaller.df_residual / 40
    larger = ols("y ~ x + t + z", ROWS, cov="HC1", **options)
    assert pyreg.lm_test(larger, "x, z").statistic == close(lm)


def test_reset_drops_a_redundant_power_and_sees_an_exact_curve():
    assert pyreg.reset(ols("y ~ x", changed(ROWS, x=lambda r: r["t"] % 3 * 0.1))).df == (1, 37)
    assert pyreg.reset(ols("y ~ x", changed(ROWS, y=lambda r: r["x"] ** 2))).p == 0


def test_white_leaves_out_redundant_terms_and_refuses_too_many():
    rows = changed(ROWS, d=lambda r: r["g"] % 2)
    fit = ols("y ~ x + x^2 + d", rows)
    squares = beside(rows, v=[e * e for e in fit.residuals])
    by_hand = ols("v ~ x + x^2 + x^3 + x^4 + d + d:x + d:x^2", squares)
    assert (pyreg.white(fit).statistic, pyreg.white(fit).df) == (close(40 * by_hand.r2), 7)
    longley = ols("TOTEMP ~ .", pyreg.example("longley"))
    assert pyreg.white(longley, form="fitted").df == 2
    with pytest.raises(PyregError, match='form="fitted"'):
        pyreg.white(longley)


def test_breusch_pagan_adds_a_constant_and_weights_the_squares():
    fit = ols("y ~ 0 + x + z", ROWS, weights="w")
    squares = beside(ROWS, v=[row["w"] * e * e for row, e in zip(ROWS, fit.residuals)])
    assert pyreg.breusch_pagan(fit).statistic == close(40 * ols("v ~ x + z", squares).r2)
    with pytest.raises(PyregError, match="one size"):
        pyreg.breusch_pagan(ols("y ~ x", {"x": [0, 0, 1, 1], "y": [0.1, 0.3, 0.7, 0.9]}))


@pytest.mark.parametrize("test", [*TESTS[1:3], *TESTS[-2:]])
def test_a_weighted_fit_is_tested_as_its_transformed_model(test):
    rows = changed(ROWS, r=lambda row: math.isqrt(row["w"]))
    found = test(ols("y ~ x", rows, weights="w"))
    expected = test(ols("I(r*y) ~ 0 + r + I(r*x)", rows))
    assert (found.statistic, found.p) == close((expected.statistic, expected.p))


def test_residuals_are_paired_within_entities_and_not_across_gaps():
    rows = [row for row in ROWS if (row["g"], row["t"]) != (2, 2)]
    random.Random(0).shuffle(rows)
    fit = ols("y ~ x", rows, entity="g", time="t")
    e = {(row["g"], row["t"]): value for row, value in zip(rows, fit.residuals)}
    d = sum((e[g, t] - e[g, t - 1]) ** 2 for g, t in e if (g, t - 1) in e) / fit.residual_ss
    assert pyreg.durbin_watson(fit).statistic == close(d)
    lags = {f"e{k}": [e.get((g, t - k), 0) for g, t in e] for k in (1, 2)}
    by_hand = ols("e ~ x + e1 + e2", beside(rows, e=fit.residuals, **lags))
    assert pyreg.breusch_godfrey(fit, order=2).statistic == close(39 * by_hand.r2)


def test_autocorrelation_tests_refuse_what_they_do_not_suit():
    for test in TESTS[1:3]:
        with pytest.raises(PyregError, match="by construction"):
            test(ols("y ~ x", ROWS, absorb="g"))
        with pytest.raises(PyregError, match="paired"):
            test(ols("y ~ x", panel(9, 1), entity="g", time="t"))
    with pytest.raises(PyregError, match="lag of the response"):
        pyreg.durbin_watson(ols("y ~ lag(y)", ROWS, entity="g", time="t"))
    for order in (0, 1.5, None, 37):
        with pytest.raises(PyregError, match="order"):
            pyreg.breusch_godfrey(FIT, order=order)


@pytest.mark.parametrize(("df1", "df2", "f"), [(1, 1, 5), (3, 40, 2), (60, 30, 1.1), (9, 90, 300)])
def test_the_integral_gives_f_tails_however_small(df1, df2, f):
    found = chance_positive([1 / df1] * df1 + [-f / df2] * df2)
    assert found == close(pyreg.FisherF(df1, df2).sf(f))


@pytest.mark.parametrize(("units", "periods"), [(1, 101), (26, 4), (51, 2)])
def test_the_approximate_durbin_watson_p_is_near_the_exact(units, periods, monkeypatch):
    fit = ols("y ~ x + t", panel(units, periods), entity="g", time="t")
    approximate = pyreg.durbin_watson(fit)
    assert "approximate" in str(approximate)
    monkeypatch.setattr("pyreg.numeric.laws.durbin_watson.MOST_EXACT_ROWS", 200)
    exact = pyreg.durbin_watson(fit).outcome.distribution
    assert exact.cdf(approximate.bounds[0]) == pytest.approx(0.025, abs=1e-3)


@pytest.mark.parametrize("n", range(3, 14))
def test_shapiro_wilk_in_tiny_samples_agrees_with_scipy(n):
    stats, y = pytest.importorskip("scipy.stats"), [row["y"] for row in ROWS[:n]]
    found = pyreg.shapiro_wilk(ols("y ~ 1", {"y": y}))
    assert (found.statistic, found.p) == close(tuple(stats.shapiro(y)), 1e-5)


def test_normality_tests_state_their_limits():
    with pytest.raises(PyregError, match="5,000"):
        pyreg.shapiro_wilk(ols("y ~ 1", {"y": range(5001)}))


@pytest.mark.parametrize(
    ("formula", "options"),
    [("~ z + t", {"weights": "w"}), ("~ 0 + z + t", {}), ("~ z", {"absorb": ["g", "t"]})],
)
def test_vif_is_that_of_the_regression_on_the_others(formula, options):
    found = pyreg.vif(ols(f"y {formula} + x", ROWS, **options))
    assert found["x"] == close(1 / (1 - ols(f"x {formula}", ROWS, **options).r2))
    assert "VIF" in str(found) and found.to_dict() == dict(found)


def wooldridge(fit):
    [test] = pyreg.check(fit).findings["no autocorrelation"].tests
    return test


@pytest.mark.parametrize(
    ("test", "trouble"),
    [(wooldridge, {"rho": 1}), (pyreg.breusch_pagan, {"spread": 1})],
)
def test_fixed_effects_tests_keep_their_size_and_have_power(test, trouble):
    def rejections(count, **trouble):
        panels = (panel(80, 3, seed, **trouble) for seed in range(count))
        fits = (ols("y ~ x + z", rows, absorb="g", entity="g", time="t") for rows in panels)
        return sum(test(fit).rejects for fit in fits)

    assert rejections(40) <= 6
    assert rejections(5, **trouble) >= 4


def test_group_effects_are_the_f_test_of_fixed_effects():
    [test] = pyreg.check(ols("y ~ x", ROWS, entity="g")).findings["independence"].tests
    expected = ols("y ~ x", ROWS, absorb="g").effects.test()
    assert (test.statistic, test.df) == (close(expected.statistic), expected.df)


CURVED = changed(panel(12, 6, rho=0.8), y=lambda r: 20000 + r["x"] ** 2 + r["y"])
CURVED = [{"net y" if k == "y" else k: v for k, v in row.items()} for row in CURVED]


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"weights": "w", "cov": "HC1"},
        {"entity": "g", "time": "t", "cov": "HAC", "lags": 3},
        {"absorb": ["g", "t"], "entity": "g", "time": "t"},
    ],
)
def test_all_advice_runs_and_keeps_the_fits_options(options):
    fit = ols("`net y` ~ x + z", CURVED, **options)
    findings = pyreg.check(fit).findings
    names = {"pyreg": pyreg, "fit": fit, "data": CURVED}
    for command in {command for found in findings.values() for command in found.next}:
        assert eval(command, names) is not None
    logged = eval(findings["linearity"].next[1], names)
    assert logged.formula == "log(`net y`) ~ log(x) + z"
    assert logged.covariance.description == fit.covariance.description
    assert logged.design[1:6] == fit.design[1:6]


def test_a_folded_command_can_be_pasted():
    terms = " + ".join(f"regressor{j}" for j in range(20))
    call, command = f'dict(a="y ~ {terms}", b=["g", "t"])', f'pyreg fit "y ~ {terms}" --cov HC1'
    assert max(map(len, folded(call) + folded(command))) <= 80
    assert eval("\n".join(folded(call)))["a"] == f"y ~ {terms}"
    assert "\n".join(folded(command)).replace("\\\n", "") == command


@needs_reference
def test_following_the_advice_on_house_prices_helps():
    names = {"pyreg": pyreg, "data": FOLDER / "textbook/hprice1.csv"}
    first = pyreg.check(textbook_fit("hprice1_levels")).findings
    assert first["linearity"].verdict == first["equal variance"].verdict == "doubtful"
    logged = pyreg.check(eval(first["linearity"].next[1], names)).findings
    assert logged["linearity"].verdict == logged["equal variance"].verdict == "no evidence against"
    robust = pyreg.check(eval(first["equal variance"].next[0], names)).findings["equal variance"]
    assert "allowed for" in robust.verdict and not any("ols" in c for c in robust.next)


def test_check_speaks_of_every_kind_of_fit():
    accumulator = pyreg.Accumulator("y ~ x + z")
    accumulator.add(ROWS)
    expected = {
        "no residuals": accumulator.fit(),
        "The fit is exact": ols("I(2*x) ~ x", ROWS),
        "say too little": ols("y ~ x", ROWS[:4]),
        "only an intercept": ols("y ~ 1", ROWS),
        "by construction": ols("y ~ x", panel(1, 40), absorb="w", time="t"),
        "but allowed for": ols("y ~ x", ROWS, cluster="g"),
    }
    for phrase, fit in expected.items():
        text = str(pyreg.check(fit))
        assert phrase in " ".join(text.split())
        assert max(map(len, text.splitlines())) <= 80 and "nan" not in text.split()


def test_advice_on_autocorrelation_fits_the_model():
    series = panel(1, 60, rho=0.9)

    def finding(formula="y ~ x + z", **options):
        return pyreg.check(ols(formula, series, **options)).findings["no autocorrelation"]

    assert finding(time="t").next[0] == 'pyreg.ols("y ~ x + z", data, time="t", cov="HAC")'
    assert finding(time="t", cov="HC1").verdict == "doubtful"
    assert finding(time="t", cov="HAC").verdict == "doubtful, but allowed for"
    assert "biases the coefficients" in finding("y ~ x + z + lag(y, 4)", time="t").advice


def test_the_command_advises_commands_that_run(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    lines = ["a title", "|".join(CURVED[0]), *("|".join(map(str, r.values())) for r in CURVED)]
    (tmp_path / "my data.csv").write_text("\n".join(lines))
    start = ["check", "my data.csv", "`net y` ~ x + x^2 + x^3", "--sep", "|", "--skip", "1"]
    assert main([*start, "--entity", "g", "--time", "t", "--format", "json"]) == 0
    findings = json.loads(capsys.readouterr().out)["findings"]
    commands = {command for found in findings.values() for command in found["next"]}
    assert any("--cluster g" in command for command in commands)
    for command in commands:
        assert main(shlex.split(command)[1:]) == 0, command
    assert main([*start, "--only", "breusch-godfrey", "--order", "3"]) == 0
    assert "χ²(3)" in capsys.readouterr().out
    assert main([*start, "--order", "3"]) == 2


@pytest.mark.parametrize("model", ["logit", "poisson"])
def test_the_tests_of_a_likelihood_fit_are_those_of_statsmodels(model):
    """RESET and Chow's are score tests. For counts, all allow for the estimated dispersion."""
    np, sm = pytest.importorskip("numpy"), pytest.importorskip("statsmodels.api")
    draw, n = np.random.default_rng(1), 120
    x, z, g = draw.normal(size=n), draw.normal(size=n), draw.integers(0, 2, n)
    counts, X = draw.poisson(np.exp(0.4 * x + 0.5 * draw.normal(size=n))), np.c_[np.ones(n), x, z]
    y = counts if model == "poisson" else np.minimum(counts, 1)
    fit = getattr(pyreg, model)("y ~ x + z", {"y": y, "x": x, "z": z, "g": g})
    family = sm.families.Poisson() if model == "poisson" else sm.families.Binomial()
    theirs = sm.GLM(y, X, family).fit(tol=1e-13)
    index, pearson = X @ theirs.params, theirs.pearson_chi2

    powers, products = np.c_[index**2, index**3], X * g[:, None]
    for test, added in (pyreg.reset(fit), powers), (pyreg.chow(fit, "g"), products):
        q, score = added.shape[1], theirs.score_test(exog_extra=added)[0].item()
        as_f = score / q / ((pearson - score) / (theirs.df_resid - q))
        assert test.statistic == close(as_f if model == "poisson" else score, 1e-7)

    dispersion = pearson / theirs.df_resid if model == "poisson" else 1
    measures, expected = pyreg.influence(fit), theirs.get_influence()
    assert measures.leverage == close(list(expected.hat_matrix_diag), 1e-7)
    assert measures.cooks_distance == close(list(expected.cooks_distance[0] / dispersion), 1e-6)
    V = theirs.cov_params()
    assert pyreg.vif(fit)["x"] == close(1 / (1 - V[1, 2] ** 2 / (V[1, 1] * V[2, 2])), 1e-7)


def test_an_exact_fit_has_leverages_and_no_other_measure_of_influence():
    found = pyreg.influence(ols("y ~ x", {"x": [-1, -1, 0, 2], "y": [-1, -1, 1, 5]}))
    assert found.leverage == close([5 / 12, 5 / 12, 1 / 4, 11 / 12])
    assert all(map(math.isnan, found.standardized + found.studentized + found.cooks_distance))
