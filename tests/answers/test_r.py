"""Every statistic of a fit against R's, which from_r.R stores in from_r.json."""

import json
from collections.abc import Iterable, Mapping
from pathlib import Path

import pytest

import pyreg

ANSWERS = json.loads(Path(__file__).with_name("from_r.json").read_text(encoding="utf-8"))
ROW_MEASURES = ("leverage", "standardized", "studentized", "cooks_distance")
DIAGNOSTICS = ("reset", "breusch_pagan", "white", "breusch_godfrey", "jarque_bera")

# R works in floats, and a far tail multiplies the error of its statistic a thousandfold.
TOLERANCE = 1e-9


def flat(value):
    if isinstance(value, Mapping):
        value = value.values()
    if isinstance(value, Iterable):
        return [number for item in value for number in flat(item)]
    return [value]


def spread(values):
    """The five rows that the R script keeps."""
    return [values[i * (len(values) - 1) // 4] for i in range(5)]


def reported(test):
    return test.statistic, test.df, test.p


def statistic(name, fit, case):
    """What pyreg gives for one of the names in the R script."""
    data = pyreg.example(case["data"])
    first_rows = {column: values[:3] for column, values in data.items()}
    terms = list(fit.coef)
    match name:
        case "fitted" | "residuals":
            return spread(getattr(fit, name))
        case "conf_int_90":
            return fit.conf_int(0.9)
        case "last_exceeds_a_tenth":
            test = fit.test(f"{terms[-1]} = 0.1", alternative="greater")
            return reported(test), test.critical_value
        case "last_two_jointly":
            test = fit.test(f"{terms[-2]} = 0.2, {terms[-1]} = 0.1")
            return reported(test), test.critical_value
        case "f_test_of_last_term":
            smaller = pyreg.ols(case["formula"].rpartition(" + ")[0], data)
            return reported(pyreg.f_test(smaller, fit))
        case "anova":
            table = fit.anova()
            rows = table.model, table.residual, table.total
            columns = [[getattr(row, key) for row in rows] for key in ("ss", "df", "mean_square")]
            return columns, table.f, table.p
        case "predict":
            return fit.predict(first_rows)
        case "mean_interval":
            return fit.interval(first_rows)
        case "prediction_interval_90":
            return fit.interval(first_rows, "prediction", level=0.9)
        case "r2_with_effects":
            return fit.effects.r2
        case "effects_test":
            return reported(fit.effects.test())
        case "vif":
            return pyreg.vif(fit)
        case "white_fitted":
            return reported(pyreg.white(fit, form="fitted"))
        case "breusch_godfrey_3":
            return reported(pyreg.breusch_godfrey(fit, order=3))
        case "durbin_watson_statistic":
            return pyreg.durbin_watson(fit).statistic
        case "durbin_watson" | "shapiro_wilk":
            test = getattr(pyreg, name)(fit)
            return test.statistic, test.p
    if name in DIAGNOSTICS:
        return reported(getattr(pyreg, name)(fit))
    if name in ROW_MEASURES:
        return spread(getattr(pyreg.influence(fit), name))
    return getattr(fit, name)


@pytest.mark.parametrize("model", ANSWERS["models"])
def test_every_statistic_agrees_with_r(model):
    case = ANSWERS["models"][model]
    estimator = getattr(pyreg, case["estimator"])
    fit = estimator(case["formula"], pyreg.example(case["data"]), **dict(case["options"]))
    for name, expected in case["expected"].items():
        found = flat(statistic(name, fit, case))
        assert found == pytest.approx(expected, rel=TOLERANCE, abs=0), name


def test_descriptive_statistics_agree_with_r():
    engel = pyreg.example("engel")
    income, food = engel["income"], engel["foodexp"]
    described = pyreg.describe(engel)["income"]
    found = {
        "mean": pyreg.mean(income),
        "variance": pyreg.variance(income),
        "stdev": pyreg.stdev(income),
        "median": described.median,
        "min": described.min,
        "max": described.max,
        "covariance": pyreg.covariance(income, food),
        "correlation": pyreg.correlation(income, food),
    }
    assert found == pytest.approx(ANSWERS["descriptive"], rel=1e-12)
    assert (described.mean, described.stdev) == (found["mean"], found["stdev"])
