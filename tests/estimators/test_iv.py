"""Two-stage least squares: its options, its tests, its refusals, and what refuses it."""

import math
import pickle
import random

import pytest

import pyreg
from pyreg import CollinearityError, FormulaError, PyregError, iv, ols
from pyreg.cli.main import main


def market(n=60, seed=0):
    """x and x2 share the error u with y. z1 to z3 move them, and w is exogenous."""
    gauss = random.Random(seed).gauss
    data = {name: [gauss(0, 1) for _ in range(n)] for name in ("z1", "z2", "z3", "w", "u")}
    rows = list(zip(*data.values()))
    data["x"] = [z1 + z2 + w + u + gauss(0, 1) for z1, z2, _, w, u in rows]
    data["x2"] = [z3 - z1 + u + gauss(0, 1) for z1, _, z3, _, u in rows]
    data["y"] = [1 + 2 * x - w + u for x, w, u in zip(data["x"], data["w"], data["u"])]
    data["weight"] = [1 + row % 3 for row in range(n)]
    data["g"] = [f"g{row % 12}" for row in range(n)]
    data["h"] = [f"h{row % 5}" for row in range(n)]
    return data


DATA = market()
MODEL = "y ~ w + [x ~ z1 + z2]"


def statistics(fit):
    return [test(fit).statistic for test in (pyreg.first_stage_f, pyreg.wu_hausman, pyreg.sargan)]


@pytest.mark.parametrize("seed", [0, 1, 4, 5])
def test_random_models_agree_with_linearmodels(seed):
    peer = pytest.importorskip("linearmodels.iv")
    frame = pytest.importorskip("pandas").DataFrame(market(50 + 10 * seed, seed)).assign(one=1.0)
    endogenous = ["x", "x2"] if seed % 2 else ["x"]
    weights = "weight" if seed >= 4 else None
    model = peer.IV2SLS(
        *(frame["y"], frame[["one", "w"]], frame[endogenous], frame[["z1", "z2", "z3"]]),
        weights=frame[weights] if weights else None,
    )
    formula = f"y ~ w + [{' + '.join(endogenous)} ~ z1 + z2 + z3]"
    for mine, theirs in [
        ({}, {"cov_type": "unadjusted", "debiased": True}),
        ({"cov": "HC0"}, {"cov_type": "robust"}),
        ({"cov": "HC1"}, {"cov_type": "robust", "debiased": True}),
        ({"cluster": "g"}, {"cov_type": "clustered", "clusters": frame["g"], "debiased": True}),
        ({"cov": "HAC", "lags": 3, "consecutive": True}, {"cov_type": "kernel", "bandwidth": 3}),
    ]:
        fit, expected = iv(formula, frame, weights=weights, **mine), model.fit(**theirs)
        assert list(fit.coef.values()) == pytest.approx(list(expected.params), rel=1e-9)
        assert list(fit.se.values()) == pytest.approx(list(expected.std_errors), rel=1e-9)
    if not weights:
        assert pyreg.sargan(iv(formula, frame)).statistic == pytest.approx(expected.sargan.stat)
        robust = pyreg.sargan(iv(formula, frame, cov="HC0"))
        assert robust.statistic == pytest.approx(expected.wooldridge_overid.stat)


@pytest.mark.parametrize("options", [{}, {"cov": "HC1"}, {"weights": "weight", "cov": "HC0"}])
@pytest.mark.parametrize("effects", [["g"], ["g", "h"]])
def test_absorbed_effects_are_the_same_model_as_dummies(effects, options):
    absorbed = iv(MODEL, DATA, absorb=effects, **options)
    dummies = iv(f"{MODEL} + {' + '.join(effects)}", DATA, **options)
    for name in absorbed.coef:
        assert absorbed.coef[name] == dummies.coef[name]
        assert absorbed.exact.coef[name] == dummies.exact.coef[name]
        assert absorbed.se[name] == pytest.approx(dummies.se[name], rel=1e-13)
    assert statistics(absorbed) == pytest.approx(statistics(dummies), rel=1e-12)
    assert absorbed.residuals == pytest.approx(dummies.residuals)
    if not options:
        assert absorbed.interval(DATA)[0] == pytest.approx(dummies.interval(DATA)[0])


@pytest.mark.parametrize("options", [{}, {"cluster": "g"}, {"absorb": "h", "weights": "weight"}])
def test_the_tests_are_those_of_regressions_run_by_hand(options):
    data = DATA | {"y": [None, *DATA["y"][1:]]}
    fit = iv(MODEL, data, **options)
    first, by_hand = fit.first_stage["x"], ols("x ~ w + z1 + z2", data, where="y == y", **options)
    assert (first.n, dict(first.coef), dict(first.se)) == (59, by_hand.coef, by_hand.se)
    assert first.residuals == by_hand.residuals and first.predict(data) == by_hand.predict(data)
    assert pyreg.first_stage_f(fit, "x").p == pytest.approx(by_hand.test("z1, z2").p)
    control = ols("y ~ w + x + v", data | {"v": [None, *first.residuals]}, **options)
    assert pyreg.wu_hausman(fit).p == pytest.approx(control.p["v"])
    assert list(map(float, pyreg.explain(first).coef.values())) == list(first.coef.values())


def test_categories_and_interactions_may_be_endogenous():
    data = DATA | {"high": ["yes" if x > 0 else "no" for x in DATA["x"]]}
    fit = iv("y ~ [high*w ~ z1*w]", data)
    by_hand = iv("y ~ w + [I(x > 0) + I((x > 0) * w) ~ z1 + I(z1 * w)]", data)
    assert sorted(fit.coef.values()) == sorted(by_hand.coef.values())
    for mine, theirs in zip(fit.first_stage.values(), by_hand.first_stage.values(), strict=True):
        assert mine.r2 == theirs.r2


def test_a_file_in_blocks_and_workers_gives_the_same_bits(tmp_path):
    data, path = market(400), tmp_path / "market.csv"
    names = ["y", "w", "x", "z1", "z2"]
    whole = {name: [round(100 * value) for value in data[name]] * 60 for name in names}
    whole["g"] = data["g"] * 60
    rows = (",".join(map(str, row)) for row in zip(*whole.values()))
    path.write_text("\n".join([",".join(whole), *rows]))
    streamed = iv(MODEL, path, cluster="g", workers=2)
    assert len(list(streamed.model.passes.each_block(len))) > 1
    in_memory = iv(MODEL, whole, cluster="g")
    assert (streamed.coef, streamed.se) == (in_memory.coef, in_memory.se)
    assert pyreg.sargan(streamed).statistic == pyreg.sargan(in_memory).statistic


def test_weak_instruments_are_called_weak():
    assert not iv(MODEL, DATA).weaknesses
    assert "weak" in str(iv("y ~ w + [x ~ z3]", DATA))


def test_instruments_that_cannot_tell_two_regressors_apart_are_weak():
    twin = [x + u for x, u in zip(DATA["x"], market(seed=1)["u"])]
    fit = iv("y ~ w + [x + twin ~ z1 + z2]", DATA | {"twin": twin})
    assert min(pyreg.first_stage_f(fit, name).statistic for name in ("x", "twin")) > 10
    assert "Sanderson-Windmeijer" in str(fit)


def test_first_stage_residuals_that_repeat_one_another_count_once():
    whole = {name: [round(10 * value) for value in DATA[name]] for name in ("y", "x", "z1", "z2")}
    whole["rest"] = [z - x for z, x in zip(whole["z2"], whole["x"])]  # as experience is of age
    assert pyreg.wu_hausman(iv("y ~ [x + rest ~ z1 + z2]", whole)).df == (1, 56)


SQUARE = {"y": [1, 5, 2, 7, 3, 3, 9, 1], "x": [1, 2, 1, 2, 3, 5, 3, 5], "z": [0, 0, 1, 1] * 2}
ROUNDED = ols("z1 ~ weight", DATA).residuals  # unrelated to the weight, but for their last bits


@pytest.mark.parametrize(
    ("formula", "data", "options", "error", "message"),
    [
        ("y ~ [x + x2 ~ z1]", DATA, {}, FormulaError, r"Too few instruments.*x and x2.*z1"),
        ("y ~ [h ~ z1 + z2]", DATA, {}, FormulaError, "4 endogenous regressors"),
        ("y ~ x", DATA, {}, FormulaError, "square brackets"),
        ("y ~ w + [x ~ I(2*w)]", DATA, {}, CollinearityError, r"instrument adds nothing.* = 2 w"),
        ("y ~ [x ~ z1 + I(z1/3)]", DATA, {}, CollinearityError, "instrument adds nothing"),
        ("y ~ [x ~ weight]", DATA, {"absorb": "g"}, CollinearityError, "weight does not vary"),
        ("y ~ w + [I(w+1) ~ z1]", DATA, {}, CollinearityError, "^Perfect collinearity"),
        ("y ~ [x ~ z]", SQUARE, {}, CollinearityError, r"\(z\) are irrelevant.*move x"),
        ("y ~ [weight ~ r]", DATA | {"r": ROUNDED}, {}, CollinearityError, "irrelevant"),
        ("y ~ [x ~ z]", {k: v[1:3] for k, v in SQUARE.items()}, {}, PyregError, "Too few rows"),
        (MODEL, DATA, {"cov": "HC3"}, PyregError, "leverage"),
    ],
)
def test_what_has_no_estimate_is_refused_by_name(formula, data, options, error, message):
    with pytest.raises(error, match=message):
        iv(formula, data, **options)


def test_a_test_that_cannot_be_made_says_why():
    with pytest.raises(PyregError, match="just as many instruments"):
        pyreg.sargan(iv("y ~ [x ~ z1]", DATA))
    perfect = iv("y ~ [I(2*z1) ~ z1]", DATA)
    assert pyreg.first_stage_f(perfect).statistic == math.inf
    assert "no difference to test" in " ".join(perfect.notes())
    exact = iv("I(2*x + 1) ~ [x ~ z1 + z2]", DATA)
    assert dict(exact.coef) == {"Intercept": 1, "x": 2} and "exact fit" in str(exact)
    few = iv("y ~ [x ~ z1 + z2 + z3 + w]", DATA, cluster="weight")
    with pytest.raises(PyregError, match="singular"):
        pyreg.sargan(few)
    with pytest.raises(PyregError, match="made by"):
        pyreg.wu_hausman(ols("y ~ x", DATA))
    assert few.to_dict()["sargan"] is None


FITS = {
    "2SLS": lambda: iv(MODEL, DATA),
    "Random effects": lambda: pyreg.random_effects("y ~ x + w", DATA, entity="g"),
    "Prais-Winsten": lambda: pyreg.prais_winsten("y ~ x + w", DATA, consecutive=True),
}


@pytest.mark.parametrize("estimator", FITS)
def test_what_holds_only_for_least_squares_is_refused(estimator):
    fit = FITS[estimator]()
    assert not any(hasattr(fit, name) for name in ("anova", "log_likelihood", "aic", "effects"))
    for function in (
        lambda: pyreg.f_test(ols("y ~ x", DATA), fit),
        lambda: pyreg.omitted_variable_bias(fit, "w"),
        lambda: pyreg.variance_breakdown(fit),
    ):
        with pytest.raises(PyregError, match=estimator):
            function()
    with pytest.raises(PyregError, match='kind="mean"'):
        fit.interval(DATA, kind="prediction")


@pytest.mark.parametrize("estimator", FITS)
def test_each_estimator_does_what_every_fit_does(estimator):
    fit = pickle.loads(pickle.dumps(FITS[estimator]()))
    b = fit.coef
    line = [b["Intercept"] + b["x"] * x + b["w"] * w for x, w in zip(DATA["x"], DATA["w"])]
    assert fit.predict(DATA) == pytest.approx(line) and list(fit.fitted) == fit.predict(DATA)
    assert fit.residuals == pytest.approx([y - value for y, value in zip(DATA["y"], line)])
    assert fit.interval({"x": 0, "w": 0})[0] == pytest.approx(fit.conf_int()["Intercept"])
    assert fit.test("x = 0").p == fit.p["x"] and fit.test("x, w").p == pytest.approx(fit.f_p)
    assert estimator in str(pyreg.compare(ols("y ~ x + w", DATA), fit))
    for result in (fit, pyreg.explain(fit)):
        for form in ("text", "markdown", "latex", "html"):
            assert estimator in (str(result) if form == "text" else getattr(result, f"to_{form}")())
        assert '"coef"' in result.to_json()


def test_explain_gives_the_wrong_errors_that_two_stages_by_hand_would():
    fit = iv(MODEL, DATA)
    by_hand = ols("y ~ w + x", DATA | {"x": fit.first_stage["x"].fitted})
    assert pyreg.explain(fit).se_by_hand == pytest.approx(dict(by_hand.se))


def test_square_brackets_on_the_command_line_imply_iv(capsys):
    assert main(["fit", "example:macrodata", "realcons ~ [realdpi ~ realgovt + m1]"]) == 0
    printed = capsys.readouterr().out
    assert all(label in printed for label in ("2SLS", "First stage", "Wu-Hausman", "Sargan"))


def test_the_printout_advises_on_sargans_test_only_in_short_groups_without_clusters():
    short = iv(MODEL, DATA, absorb="g")
    assert short.sargan_advice in pyreg.sargan(short).notes
    assert short.sargan_advice in list(short.notes())
    for options in {}, {"absorb": "h"}, {"absorb": "g", "cluster": "g"}:
        assert not iv(MODEL, DATA, **options).sargan_advice


def test_first_stages_with_one_residual_between_them_are_tested_once():
    data = DATA | {"rest": [3 * z - x for z, x in zip(DATA["z3"], DATA["x"])]}
    both = pyreg.wu_hausman(iv("y ~ [x + rest ~ z1 + z2 + z3]", data))
    one = pyreg.wu_hausman(iv("y ~ z3 + [x ~ z1 + z2]", data))
    assert (both.statistic, both.df) == (pytest.approx(one.statistic), one.df)
