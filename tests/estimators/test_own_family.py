"""A family that is written outside the package gets all that a logit gets.

The stored numbers are those of R's glm(vote ~ selfLR + age, binomial("cloglog")) and sandwich.
"""

from math import exp, expm1, log, log1p

import pytest

import pyreg
from pyreg.methods.families import Binary, Family, Poisson


class ComplementaryLogLog(Binary):
    """y is 1 if a Poisson count with the mean m = exp(η) is above zero. It is not symmetric."""

    name = "Complementary log-log"
    formulas = ("P(y = 1) = μ = 1 − exp(−exp(η))",)

    def mean(self, index):
        return -expm1(-exp(index))

    def mean_derivatives(self, index):
        slope = exp(index - exp(index))
        return slope, slope * (1 - exp(index))

    def index_for(self, mean):
        return log(-log1p(-mean))

    def log_probability(self, y, index):
        return log(self.mean(index)) if y else -exp(index)

    def scores_and_curvatures(self, y, index):
        scores, curvatures = [], []
        for outcome, eta in zip(y, index):
            m = exp(eta)
            r = m * exp(-m) / self.mean(eta) if outcome else -m
            scores.append(r)
            curvatures.append(r * (r + m - 1) if outcome else m)
        return scores, curvatures


ANES = pyreg.example("anes96")
FORMULA = "vote ~ selfLR + age"
B = [-4.275744341365491, 0.770937930440996, 0.001569772927903]
SE = [0.29851084337324, 0.04893450066445, 0.00328692511298]
ROBUST_SE = [0.324502452492683, 0.060360465212367, 0.003534782320495]
NEW, PREDICTED = {"selfLR": [2, 6], "age": [40, 40]}, [0.06683910306481, 0.77927830000745]
EFFECTS = {"selfLR": 0.1815730157944832, "age": 0.0003697164108514}


def near(value):
    return pytest.approx(value, rel=1e-9)


@pytest.fixture(scope="module")
def fit():
    return pyreg.maximum_likelihood(ComplementaryLogLog(), FORMULA, ANES)


def test_the_table_is_that_of_r(fit):
    assert [*fit.coef.values(), *fit.se.values()] == near(B + SE)
    assert (fit.log_likelihood, fit.overall_test.statistic) == near(
        (-460.5418818195, 361.008323428)
    )
    assert fit.share_correct == near(0.7796610169492)
    assert fit.residuals[:2] == near((0.03894104897038, -0.13491330674315))
    robust = pyreg.maximum_likelihood(fit.family, FORMULA, ANES, cov="HC0")
    assert list(robust.se.values()) == near(ROBUST_SE)


def test_predictions_and_marginal_effects_are_those_of_r(fit):
    assert fit.predict(NEW) == near(PREDICTED)
    assert all(low < p < high for p, (low, high) in zip(PREDICTED, fit.interval(NEW)))
    assert {name: row.estimate for name, row in pyreg.marginal_effects(fit).items()} == near(
        EFFECTS
    )
    change = pyreg.change(fit, {"selfLR": 4}, at={"selfLR": 2, "age": 40})
    assert change.estimate == near(PREDICTED[1] - PREDICTED[0])


def test_nothing_takes_it_for_another_model(fit):
    for result in (
        fit,
        pyreg.interpret(fit),
        pyreg.check(fit),
        pyreg.explain(fit),
        pyreg.compare([fit]),
    ):
        text = str(result).lower()
        assert "selflr" in text
        assert not any(word in text for word in ("logit", "probit", "poisson", "odds"))


def test_interpret_speaks_of_the_probability(fit):
    assert f"{100 * EFFECTS['selfLR']:.3g}" in pyreg.interpret(fit)["selfLR"].sentence


def test_check_looks_into_what_it_does_for_a_probit(fit):
    assert (
        pyreg.check(fit).findings.keys() == pyreg.check(pyreg.probit(FORMULA, ANES)).findings.keys()
    )


def test_the_plots_draw_its_curve_and_its_residuals(fit):
    line = pyreg.maximum_likelihood(fit.family, "vote ~ selfLR", ANES)
    [curve] = [layer for layer in pyreg.plot(line).to_dict()["layers"] if layer["type"] == "curve"]
    a, b = line.coef.values()
    assert list(curve["y"]) == near([1 - exp(-exp(a + b * x)) for x in curve["x"]])
    for kind in "fit", "residuals":
        assert pyreg.plot(fit, kind).to_svg().startswith("<svg")


def test_explain_climbs_by_its_formulas(fit):
    work = pyreg.explain(fit)
    assert list(work.iterations[-1].coef.values()) == near(B)
    assert fit.family.formulas[0] in str(work)


def test_compare_and_the_ratio_test_tell_it_from_a_logit(fit):
    logit = pyreg.logit("vote ~ selfLR", ANES)
    assert fit.family.name in str(pyreg.compare([logit, fit]))
    smaller = pyreg.maximum_likelihood(fit.family, "vote ~ 1", ANES)
    assert pyreg.lr_test(smaller, fit).statistic == near(361.008323428)
    with pytest.raises(pyreg.PyregError):
        pyreg.lr_test(logit, fit)


def test_its_separation_is_refused():
    with pytest.raises(pyreg.DataError, match="Complete separation"):
        pyreg.maximum_likelihood(
            ComplementaryLogLog(), "y ~ x", {"x": [1, 2, 3, 4], "y": [0, 0, 1, 1]}
        )


def test_poisson_under_another_name_is_described_as_poisson_is():
    class Counts(Poisson):
        name = "Visitor"

    plain = pyreg.poisson("TVnews ~ age", ANES)
    renamed = pyreg.maximum_likelihood(Counts(), "TVnews ~ age", ANES)
    for show in str, pyreg.interpret, pyreg.explain, pyreg.marginal_effects, pyreg.overdispersion:
        assert str(show(renamed)).replace("Visitor", "Poisson") == str(show(plain))


class Exponential(Family):
    """A waiting time with the mean exp(η): neither a yes or no, nor a count."""

    name, values, exp_of_index = "Exponential", "above 0", "mean"

    def accepts(self, y):
        return y > 0

    def mean(self, index):
        return exp(index)

    def mean_derivatives(self, index):
        return exp(index), exp(index)

    def index_for(self, mean):
        return log(mean)

    def log_probability(self, y, index):
        return -index - y * exp(-index)

    def scores_and_curvatures(self, y, index):
        ratios = [value * exp(-eta) for value, eta in zip(y, index)]
        return [ratio - 1 for ratio in ratios], ratios

    def scores_and_information(self, y, index):
        return self.scores_and_curvatures(y, index)[0], [1.0] * len(y)


def test_a_family_of_amounts():
    data = {"d": [0, 0, 1, 1, 1, 1], "y": [1, 3, 2, 4, 8, 10]}
    fit = pyreg.maximum_likelihood(Exponential(), "y ~ d", data)
    assert (fit.coef["d"], fit.se["d"] ** 2) == near((log(6 / 2), 1 / 2 + 1 / 4))
    assert pyreg.marginal_effects(fit)["d"].estimate == near(6 - 2)
    with pytest.raises(pyreg.DataError, match="row 1"):
        pyreg.maximum_likelihood(Exponential(), "I(y - 1) ~ d", data)
