"""Logit, probit and Poisson against R's glm, whose answers glm_from_r.R stores."""

import json
from pathlib import Path

import pytest

import pyreg

from .test_r import flat, reported

ANSWERS = json.loads(Path(__file__).with_name("glm_from_r.json").read_text(encoding="utf-8"))
ANES = pyreg.example("anes96")
FIRST_ROWS = {column: values[:3] for column, values in ANES.items()}
EFFECTS = {"effect_of_age": "age", "effect_of_income": "income", "effect_of_educ_7": "C(educ)[7]"}


@pytest.mark.parametrize("model", ANSWERS["models"])
def test_every_statistic_agrees_with_r(model):
    case = ANSWERS["models"][model]
    estimator, response, options = (
        getattr(pyreg, case["estimator"]),
        case["response"],
        case["options"],
    )
    options = options | {"consecutive": True} if options.get("cov") == "HAC" else options
    fit = estimator(f"{response} ~ selfLR * age + log(income) + C(educ)", ANES, **options)
    effects = pyreg.marginal_effects(fit)
    for name, expected in case["expected"].items():
        tolerance = 1e-9
        if name in EFFECTS:
            found = effects[EFFECTS[name]].estimate, effects[EFFECTS[name]].se
            tolerance = 1e-6  # R's are by finite differences
        elif name == "predict":
            found = fit.predict(FIRST_ROWS)
        elif name == "interval_90":
            found = fit.interval(FIRST_ROWS, level=0.9)
        elif name == "lr_test":
            found = reported(pyreg.lr_test(estimator(f"{response} ~ 1", ANES, **options), fit))
        else:
            found = getattr(fit, name)
        assert flat(found) == pytest.approx(expected, rel=tolerance, abs=0), name
