"""Logit, probit and Poisson: outside answers, hard data, and what a fit offers."""

import json
import math
import random
from itertools import pairwise

import pytest

import pyreg
from pyreg import logit, lr_test, marginal_effects, poisson, probit
from pyreg.cli.main import main
from pyreg.methods.families import Logit, Poisson, Probit
from pyreg.numeric.laws.far_tails import mills_ratio

from .. import reference

ANES = pyreg.example("anes96")
SMALL = {"x": [1, 2, 3, 4, 5, 6], "y": [0, 0, 1, 0, 1, 1]}
CASES = [
    case
    for case in reference.load("course/expected.json")
    if case["call"] in ("logit", "probit", "poisson")
]
each_estimator = pytest.mark.parametrize("estimator", [logit, probit, poisson])


def near(value, within=1e-11):
    return pytest.approx(value, rel=within, abs=0)


def values(mapping):
    return list(mapping.values())


@reference.needs_reference
@pytest.mark.parametrize("case", CASES)
def test_the_course_cases(case):
    path = reference.FOLDER / "course" / case["file"]
    fit = getattr(pyreg, case["call"])(case["formula"], path, **case["options"])
    expected = dict(case["expected"])
    effects = marginal_effects(fit)
    found = {name: {"estimate": row.estimate, "se": row.se} for name, row in effects.items()}
    assert found == {
        name: near(row, 1e-9) for name, row in expected.pop("marginal_effects").items()
    }
    numbers = fit.to_dict()
    for name, value in expected.items():
        assert numbers[name] == near(value), name


@pytest.mark.parametrize("seed", range(12))
def test_random_models_agree_with_statsmodels(seed):
    sm, smf = pytest.importorskip("statsmodels.api"), pytest.importorskip("statsmodels.formula.api")
    np, pd = pytest.importorskip("numpy"), pytest.importorskip("pandas")
    draw, n = np.random.default_rng(seed), 150
    data = pd.DataFrame({"a": draw.normal(size=n), "b": draw.lognormal(size=n)})
    data["g"], data["firm"] = draw.choice(list("pqr"), n), draw.integers(0, 15, n)
    index = data.a * draw.normal() / 2 - data.b / 5
    estimator, family = [
        (logit, sm.families.Binomial()),
        (probit, sm.families.Binomial(sm.families.links.Probit())),
        (poisson, sm.families.Poisson()),
    ][seed % 3]
    mean = family.fitted(index)
    data["y"] = draw.poisson(mean) if estimator is poisson else draw.binomial(1, mean)
    data["w"] = draw.integers(1, 4, n) if seed % 2 else 1
    formula = ["y ~ a * b", "y ~ g * a + b", "y ~ 0 + g + a", "y ~ 0 + a + b"][seed % 4]
    theirs = smf.glm(formula, data, family=family, freq_weights=data.w)
    theirs = theirs.fit(tol=1e-13, tol_criterion="params")
    fit = estimator(formula, data, weights="w" if seed % 2 else None)
    assert sorted(fit.coef.values()) == near(sorted(theirs.params), 1e-9)
    assert sorted(fit.se.values()) == near(sorted(theirs.bse), 1e-9)
    assert (fit.log_likelihood, fit.aic) == near((theirs.llf, theirs.aic))
    assert fit.fitted == near(list(theirs.fittedvalues), 1e-9)


def test_the_tails_agree_with_mpmath():
    mp = pytest.importorskip("mpmath")
    with mp.workdps(60):
        for x in [step / 7 for step in range(70)] + [30.0, 1e3, 1e7, 1e9]:
            assert mills_ratio(x) == near(float(mp.ncdf(-x) / mp.npdf(x)), 1e-14)
        for t in (-700.0, -69.0, -11.5, -0.3, 0.0, 2.0, 9.0, 30.0):
            assert Logit().log_probability(1, t) == near(float(-mp.log1p(mp.exp(-t))), 1e-14)
            assert Logit().mean(t) == near(float(1 / (1 + mp.exp(-t))), 1e-14)
            log_area = mp.log(mp.ncdf(t)) if t < 0 else mp.log1p(-mp.ncdf(-t))
            assert Probit().log_probability(0, -t) == near(float(log_area), 1e-12)
        for y in (3.0, 99.0, 100.0, 1e6, 1e12):
            index = math.log(y) + 1 / math.sqrt(y)
            exact = y * mp.mpf(index) - mp.exp(index) - mp.loggamma(y + 1)
            assert Poisson().log_probability(y, index) == near(float(exact), 1e-9)


@each_estimator
@pytest.mark.parametrize(("scale", "origin"), [(2.0**-400, 0), (2.0**400, 0), (1, 10**14)])
def test_units_and_origins_cost_no_digits(estimator, scale, origin):
    plain = estimator("y ~ x + x^2", SMALL | {"y": [0, 1, 1, 0, 1, 0]})
    data = {"x": [scale * x + origin for x in SMALL["x"]], "y": plain.y}
    fit = estimator("y ~ x + x^2", data)
    assert fit.coef["x^2"] * scale**2 == near(plain.coef["x^2"])
    assert (fit.t["x^2"], fit.log_likelihood) == near((plain.t["x^2"], plain.log_likelihood))
    assert fit.predict(data) == near(plain.fitted)
    assert marginal_effects(fit)["x"].se * scale == near(marginal_effects(plain)["x"].se, 1e-9)


@each_estimator
@pytest.mark.parametrize("far", [-50, -1e4, -1e20])
def test_a_row_that_is_predicted_surely_changes_nothing(estimator, far):
    plain = estimator("y ~ x", SMALL)
    fit = estimator("y ~ x", {"x": [2 * far, *SMALL["x"]], "y": [0, *SMALL["y"]]})
    assert values(fit.coef) + values(fit.se) == near(values(plain.coef) + values(plain.se))
    assert 0 <= fit.fitted[0] < 1e-20


def test_residuals_keep_their_digits_where_the_probability_rounds_to_one():
    fit = logit("y ~ x", {"x": [*SMALL["x"], 60], "y": [*SMALL["y"], 1]})
    assert fit.fitted[-1] == 1
    assert fit.residuals[-1] == near(math.exp(-fit.coef["Intercept"] - 60 * fit.coef["x"]))


@pytest.mark.parametrize(("estimator", "far"), [(logit, 2000), (probit, 100)])
def test_a_row_that_is_mispredicted_beyond_the_range_of_floats(estimator, far):
    data = {"x": [-1, -1, 1, 1, far], "y": [0, 1, 0, 1, 0], "w": [9e5, 1e5, 1e5, 9e5, 1]}
    fit = estimator("y ~ x", data, weights="w")
    assert fit.curve.mean(-fit.index[-1]) == 0 and math.isfinite(fit.log_likelihood)
    assert max(map(abs, pyreg.explain(fit).scores.values())) < 1e-5


def test_rare_events():
    data = {"d": [0, 0, 1, 1], "y": [0, 1, 0, 1], "w": [1e30, 1, 1, 1]}
    fit = logit("y ~ d", data, weights="w")
    assert fit.fitted == near([1e-30, 1e-30, 0.5, 0.5])
    assert probit("y ~ d", data, weights="w").fitted == near(fit.fitted, 1e-10)


@pytest.mark.parametrize("size", [1e-60, 1e15, 1e60])
@pytest.mark.parametrize("formula", ["y ~ g", "y ~ 0 + g"])
def test_huge_and_tiny_counts(size, formula):
    fit = poisson(formula, {"g": list("aabb"), "y": [0, 2 * size, 3e9 * size, 5e9 * size]})
    assert fit.fitted == near([size, size, 4e9 * size, 4e9 * size])


def test_a_true_zero_is_zero():
    fit = logit("y ~ x", {"x": [0.1, 0.1, 0.1, 0.7, 0.7, 0.7], "y": [0, 0, 1, 0, 0, 1]})
    assert (fit.coef["x"], fit.p["x"]) == (0, 1)


@pytest.mark.parametrize(
    ("response", "column", "sign"),
    [
        ("y", [False, False, True, False, True, True], 1),
        ("I(y > 2)", [1, 2, 5, 0, 3, 9], 1),
        ("y", ["no", "no", "yes", "no", "yes", "yes"], 1),
        ("C(y)", [1, 1, 2, 1, 2, 2], 1),
        ("C(y, base='yes')", ["no", "no", "yes", "no", "yes", "yes"], -1),
    ],
)
def test_forms_of_the_response(response, column, sign):
    fit = logit(f"{response} ~ x", SMALL | {"y": column})
    assert fit.coef["x"] == near(sign * logit("y ~ x", SMALL).coef["x"])
    assert fit.response == response


def test_the_printout_says_which_level_is_one():
    data = {"x": [*SMALL["x"], 7, 8], "y": [*"ddrdrr", "i", None]}
    fit = probit("y ~ x", data, where="y != 'i'")
    assert fit.level_of_one == "r" and '"r"' in str(fit) and fit.dropped == (6, 7)


def test_lags_follow_the_entity_and_time():
    draw = random.Random(1)
    rows = [
        {"id": i, "t": t, "x": draw.random(), "y": draw.randrange(2)}
        for i in range(8)
        for t in range(6)
    ]
    by_hand = [now | {"before": then["y"]} for then, now in pairwise(rows) if now["t"]]
    expected = logit("y ~ before + x", by_hand, cluster="id")
    draw.shuffle(rows)
    fit = logit("y ~ lag(y) + x", rows, entity="id", time="t", cluster="id")
    assert values(fit.coef) + values(fit.se) == near(values(expected.coef) + values(expected.se))


@each_estimator
@pytest.mark.parametrize("options", [{}, {"cov": "HC3"}, {"cluster": "PID"}, {"weights": "age"}])
def test_shuffling_the_rows_changes_no_bit(estimator, options):
    names = "vote", "age", "popul", "educ", "PID"
    rows = [dict(zip(names, row)) for row in zip(*(ANES[name] for name in names))][:300]
    formula = "vote ~ log(age) + popul + C(educ)"
    before = estimator(formula, rows, where="educ > 1", **options)
    random.Random(2).shuffle(rows)
    after = estimator(formula, rows, where="educ > 1", **options)
    assert after.to_dict() == before.to_dict() and sorted(after.fitted) == sorted(before.fitted)


@pytest.mark.parametrize("options", [{}, {"cov": "HC1"}, {"cov": "HC3"}, {"cluster": "selfLR"}])
def test_absorbing_equals_dummies(options):
    options = options | {"where": "age < 30", "weights": "ClinLR"}
    dummies = poisson("TVnews ~ age + income + C(PID) + C(vote)", ANES, **options)
    fit = poisson("TVnews ~ age + income", ANES, absorb=["vote", "PID"], **options)
    for name in fit.coef:
        assert (fit.coef[name], fit.se[name]) == near((dummies.coef[name], dummies.se[name]))
    assert (fit.aic, fit.dispersion) == near((dummies.aic, dummies.dispersion))
    new = {"age": 40, "income": 9, "PID": 3, "vote": 1}
    assert fit.predict(new) == near(dummies.predict(new))
    if not options.keys() & {"cov", "cluster"}:
        assert fit.interval(new)[0] == near(dummies.interval(new)[0])


def test_an_absorbed_group_of_zeros_is_fitted_by_zero():
    data = {"g": list("ccaaabbb"), "x": [7, 8, 1, 2, 3, 4, 5, 6], "y": [0, 0, 1, 0, 3, 2, 2, 7]}
    fit, rest = (poisson("y ~ x", data, absorb="g", where=where) for where in (None, "x < 7"))
    assert (fit.coef["x"], fit.se["x"]) == near((rest.coef["x"], rest.se["x"]))
    assert fit.fitted == near((0, 0, *rest.fitted)) and fit.predict(data) == near(fit.fitted)
    assert lr_test(poisson("y ~ x", data), fit).df == 2


def test_predictions_leave_gaps_and_stay_in_bounds():
    fit = logit("y ~ x", SMALL)
    new = {"x": [None, 1e3, 3.5]}
    (gap, sure, even), (no_interval, _, (low, high)) = fit.predict(new), fit.interval(new)
    assert math.isnan(gap) and math.isnan(no_interval[0]) and sure == 1
    assert (even, low + high) == near((0.5, 1)) and 0 < low < high < 1


def test_notes_on_standard_errors_that_mislead():
    assert "too small" in " ".join(poisson("popul ~ age", ANES).notes())
    assert not list(poisson("popul ~ age", ANES, cov="HC0").notes())
    assert "not a whole number" in " ".join(poisson("I(age / 7) ~ educ", ANES).notes())
    assert "sampling weights" in " ".join(logit("vote ~ age", ANES, weights="educ").notes())


def test_the_ratio_test_finds_nesting_in_the_rows():
    larger = logit("vote ~ ClinLR + DoleLR", ANES)
    smaller = logit("vote ~ I(ClinLR + DoleLR)", ANES)
    test = lr_test(smaller, larger)
    assert (test.df, test.statistic) == (1, near(smaller.aic - larger.aic + 2))
    small, large = pyreg.ols("age ~ 1", ANES), pyreg.ols("age ~ TVnews", ANES)
    assert lr_test(small, large).statistic == near(-large.n * math.log(1 - large.r2))


@each_estimator
def test_explain_climbs_to_the_fit(estimator):
    fit = estimator("vote ~ selfLR + age", ANES)
    work = pyreg.explain(fit)
    heights = [step.log_likelihood for step in work.iterations]
    assert heights[:3] == sorted(set(heights[:3])) and heights[-1] == fit.log_likelihood
    assert work.iterations[-1].coef == near(dict(fit.coef), 1e-9)
    assert max(map(abs, work.scores.values())) < 1e-7
    assert str(work) and json.dumps(work.to_dict())


def test_every_format_and_a_comparison():
    fits = [estimator("vote ~ selfLR", ANES) for estimator in (pyreg.ols, logit, probit, poisson)]
    for result in fits[1], fits[3], marginal_effects(fits[2]), pyreg.compare(fits):
        for form in "text", "markdown", "html", "latex", "csv":
            assert "selfLR" in getattr(result, f"to_{form}")()


@each_estimator
def test_the_command(estimator, capsys):
    words = ["example:anes96", "vote ~ selfLR", "--cov", "HC0", "--marginal-effects"]
    assert main([estimator.__name__, *words, "--format", "json"]) == 0
    printed, fit = json.loads(capsys.readouterr().out), estimator("vote ~ selfLR", ANES, cov="HC0")
    assert printed["se"] == dict(fit.se)
    assert printed["marginal_effects"]["selfLR"]["se"] == marginal_effects(fit)["selfLR"].se


@pytest.mark.parametrize("reach", [2, 30])  # the firms are linked in a chain, or all to all
def test_three_absorbed_factors_equal_dummies_in_any_order_of_the_rows(reach):
    chance, rows = random.Random(reach), []
    for worker in list(range(30)) * 8:
        firm, x = (worker + chance.randrange(reach)) % 30, chance.gauss(worker / 10, 1)
        y = 1 + int(chance.expovariate(1) * math.exp(x / 2 + firm % 3))
        rows.append({"worker": worker, "firm": firm, "town": firm // 10, "x": x, "y": y})
    dummies = poisson("y ~ x + C(worker) + C(firm)", rows)
    factors = ["worker", "firm", "town"]
    fit, reverse = (poisson("y ~ x", order, absorb=factors) for order in (rows, rows[::-1]))
    assert (fit.coef["x"], fit.se["x"]) == near((dummies.coef["x"], dummies.se["x"]))
    assert fit.fitted == near(dummies.fitted) and fit.fitted == reverse.fitted[::-1]
