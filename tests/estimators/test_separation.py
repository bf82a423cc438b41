"""What logit, probit and Poisson refuse, and that they refuse nothing that has an estimate."""

import random

import pytest

import pyreg
from pyreg import logit, lr_test, marginal_effects, poisson, probit

ANES = pyreg.example("anes96")
X, NOISE = [1, 2, 3, 4, 5, 6, 7, 8], [3, 1, 4, 1, 5, 9, 2, 6]
MIXED = [0, 1, 0, 0, 1, 0, 1, 1]


def refusal(estimator, formula, y, **columns_and_options):
    data = {"x": X, "z": NOISE, "y": y}
    options = {}
    for name, value in columns_and_options.items():
        (data if isinstance(value, list) else options)[name] = value
    with pytest.raises(pyreg.PyregError) as raised:
        estimator(formula, data, **options)
    return str(raised.value)


@pytest.mark.parametrize("estimator", [logit, probit])
def test_separation_names_only_the_variables_to_blame(estimator):
    message = refusal(estimator, "y ~ z + x", [0, 0, 0, 0, 1, 1, 1, 1])
    assert message.startswith("Complete separation: x predicts y perfectly in every row")
    message = refusal(estimator, "y ~ z + x + d", MIXED, d=[0, 1, 0, 0, 1, 0, 0, 0])
    assert message.startswith("Quasi-complete separation: d predicts y = 1 perfectly in 2 of the 8")
    message = refusal(estimator, "y ~ x + z", [int(x > z) for x, z in zip(X, NOISE)])
    assert "a combination of x and z predicts" in message


def test_among_many_terms_those_to_blame_are_found():
    draw = random.Random(0)
    data = {f"x{j}": [draw.randint(-99, 99) for _ in range(200)] for j in range(12)}
    data["d"] = [int(row < 3) for row in range(200)]
    for y, blame in [
        ([a > b for a, b in zip(data["x3"], data["x7"])], ": a combination of x3 and x7 predicts"),
        ([sum(row) > 0 for row in zip(*data.values())], "perfectly in every row"),
        ([d or draw.randint(0, 1) for d in data["d"]], ": d predicts y = 1 perfectly in 3 of"),
    ]:
        with pytest.raises(pyreg.DataError, match=blame):
            logit("y ~ .", data | {"y": y})


def test_a_base_level_is_named_like_any_other():
    for estimator in logit, poisson:
        message = refusal(estimator, "y ~ x + g", MIXED, g=list("abacbbcc"))
        assert "g = a predicts y = 0 perfectly in 2 of the 8 rows (the first is row 1)" in message


def test_ties_that_floats_have_blurred_are_still_ties():
    tenths = [(a, b) for a in range(10) for b in range(10)]
    data = {"a": [a / 10 for a, _ in tenths], "b": [b / 10 for _, b in tenths]}
    data["y"] = [a % 2 if a + b == 9 else int(a + b > 9) for a, b in tenths]
    with pytest.raises(pyreg.DataError, match=r"Quasi-complete .* in 90 of the 100 rows"):
        logit("y ~ a + b", data)


def test_a_real_overlap_however_small_is_fitted_with_a_note():
    fit = logit("y ~ x", {"x": [0, 0.1, 0.3, 0.3 + 1e-9, 0.5, 0.6], "y": [0, 0, 1, 0, 1, 1]})
    assert fit.fitted[2] == pytest.approx(0.5) and "nearly separated" in " ".join(fit.notes())


def test_counts_are_separated_only_by_their_zeros():
    message = refusal(poisson, "y ~ z + x", [0, 0, 0, 0, 0, 1, 2, 4], x=[1, 2, 3, 4, 5, 5, 5, 5])
    assert message.startswith("Separation: x predicts y = 0 perfectly in 4 of the 8 rows")
    assert poisson("y ~ x", {"x": X, "y": [0, 0, 0, 0, 1, 1, 1, 1]}).coef["x"] > 0


def test_separation_within_absorbed_groups():
    x, y = [1, 2, 2, 2, 5, 7, 7, 7], [0, 1, 3, 2, 0, 4, 1, 1]
    message = refusal(poisson, "y ~ z + x", y, x=x, g=list("aaaabbbb"), absorb="g")
    assert "x predicts y = 0 perfectly in 2 of the 8 rows" in message


def test_a_top_too_flat_to_find():
    x, y, d = [*X, -1e4, 1e4], [*MIXED, 0, 1], [0] * 8 + [1, 1]
    with pytest.raises(pyreg.ConvergenceError, match="flat in d"):
        logit("y ~ x + d", {"x": x, "y": y, "d": d})


def test_refusals_agree_with_linear_programming():
    np, optimize = pytest.importorskip("numpy"), pytest.importorskip("scipy.optimize")
    draw, verdicts = random.Random(0), []
    for estimator in [logit, probit, poisson] * 30:
        n = draw.choice([7, 10, 16])
        data = {name: [draw.randint(-2, 2) for _ in range(n)] for name in "abc"}
        data["y"] = [0, 1] + [int(a + draw.gauss(0, 1) > 1) for a in data["a"][2:]]
        design = np.column_stack([np.ones(n), *(data[name] for name in "abc")])
        if np.linalg.matrix_rank(design) < 4:
            continue
        # Stiemke: there is a maximum just when positive weights make the signed rows add to zero.
        signed = design * (2 * np.array(data["y"]) - 1)[:, None]
        bounds = [(None if estimator is poisson and y else 1, None) for y in data["y"]]
        overlap = optimize.linprog(np.zeros(n), A_eq=signed.T, b_eq=np.zeros(4), bounds=bounds)
        verdicts.append(overlap.success)
        if overlap.success:
            assert estimator("y ~ a + b + c", data).log_likelihood < 0
        else:
            with pytest.raises(pyreg.DataError, match="eparation: "):
                estimator("y ~ a + b + c", data)
    assert 20 < sum(verdicts) < len(verdicts) - 20


@pytest.mark.parametrize(
    ("estimator", "y", "options", "message"),
    [
        (logit, [y + 1 for y in MIXED], {}, "y is 2 in row 2. Say which values count as 1"),
        (probit, [1.5, *MIXED[1:]], {}, "y is 1.5 in row 1"),
        (logit, [1] * 8, {}, "y is 1 in every row"),
        (logit, list("abcabcab"), {}, "has 3 levels (a, b and c)"),
        (logit, ["a"] * 8, {}, 'only the level "a"'),
        (poisson, [0] * 8, {}, "y is 0 in every row"),
        (poisson, [1, -2, *MIXED[2:]], {}, "must be 0 or more, but y is -2 in row 2"),
        (poisson, [1e200, *MIXED[1:]], {}, "of about 1e+200 is outside"),
        (logit, MIXED, {"w": [1e-200] * 8, "weights": "w"}, "weight of about 1e-200"),
        (logit, MIXED, {"absorb": "z"}, "cannot absorb effects"),
        (poisson, MIXED, {"workers": 2}, "Leave workers= out"),
        (logit, MIXED, {"wieghts": "z"}, 'Did you mean "weights"'),
        (probit, MIXED, {"z": [2 * x for x in X]}, "Perfect collinearity: z = 2 x"),
        (logit, MIXED, {"where": "x < 3"}, "Too few rows"),
    ],
)
def test_bad_input(estimator, y, options, message):
    assert message in refusal(estimator, "y ~ x + z", y, **options)


@pytest.mark.parametrize(
    ("estimator", "formula", "options", "message"),
    [
        (probit, "vote ~ age", {}, "a Probit model and the second a Logit"),
        (logit, "vote ~ income", {}, '"income" is in the first but not in the second'),
        (logit, "vote ~ age", {"where": "age > 30"}, "different rows"),
        (logit, "I(PID > 3) ~ age", {}, "differ in their rows, weights or response"),
        (logit, "vote ~ age", {"cov": "HC0"}, "Use larger.test"),
        (logit, "vote ~ age + educ + income", {}, "more parameters than the first"),
    ],
)
def test_a_ratio_test_needs_nested_models(estimator, formula, options, message):
    with pytest.raises(pyreg.PyregError, match=message):
        lr_test(estimator(formula, ANES, **options), logit("vote ~ age + educ", ANES))


def test_what_a_fit_cannot_give():
    binary, counts = logit("vote ~ age", ANES), poisson("TVnews ~ age", ANES, absorb="educ")
    for ask, message in [
        (lambda: pyreg.overdispersion(binary), "poisson"),
        (lambda: pyreg.maximum_likelihood("logit", "vote ~ age", ANES), "takes a family"),
        (lambda: binary.interval({"age": 30}, "prediction"), 'kind="mean"'),
        (lambda: marginal_effects(counts), "Add them as dummies"),
        (lambda: marginal_effects(logit("vote ~ 1", ANES)), "no variable"),
        (lambda: marginal_effects(ANES), "takes"),
        (lambda: lr_test(binary, None), "takes"),
    ]:
        with pytest.raises(pyreg.PyregError, match=message):
            ask()
