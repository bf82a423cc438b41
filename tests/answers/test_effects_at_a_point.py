"""Marginal effects at a point, against R (see effects_from_r.R) and statsmodels."""

import json
from pathlib import Path

import pytest

import pyreg

CASES = json.loads(Path(__file__).with_name("effects_from_r.json").read_text(encoding="utf-8"))
ANES = pyreg.example("anes96")
# Each effect and its standard error, from get_margeff(at="mean", dummy=True) of the logit below.
STATSMODELS = {
    "selfLR": (0.2759816264, 0.01733435599),
    "income": (0.0221339586, 0.003636027957),
    "I(age > 65)": (0.06958932478, 0.05373795027),
}


@pytest.mark.parametrize("case", CASES)
def test_they_agree_with_r(case):
    formula = "vote ~ age + age^2 + log(income) + C(educ) + age:selfLR"
    fit = getattr(pyreg, case["estimator"])(formula, ANES, weights=case["weights"])
    effects = pyreg.marginal_effects(fit, at=case["at"])
    for name, expected in case["expected"].items():
        assert [effects.coef[name], effects.se[name]] == pytest.approx(expected, rel=1e-6), name


def test_they_agree_with_statsmodels():
    fit = pyreg.logit("vote ~ selfLR + income + I(age > 65)", ANES)
    effects = pyreg.marginal_effects(fit, at="mean")
    for name, expected in STATSMODELS.items():
        assert (effects.coef[name], effects.se[name]) == pytest.approx(expected, rel=1e-8), name
