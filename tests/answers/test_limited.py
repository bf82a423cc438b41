"""Tobit, rates and shares against R. limited_from_r.R made the answers."""

import json
from pathlib import Path

import pytest

import pyreg

from ..reference import FOLDER, needs_reference

CASES = json.loads(Path(__file__).with_name("limited_from_r.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("case", CASES, ids=lambda case: f"{case['estimator']} {case['options']}")
def test_it_agrees_with_r(case):
    fit = getattr(pyreg, case["estimator"])(case["formula"], "example:anes96", **case["options"])
    for name, expected in case["expected"].items():
        within = 1e-8
        if name == "interval":  # R's derivatives are by differences, here and for the effect
            found, within = list(fit.interval("example:anes96")[0]), 1e-6
        elif name == "effect":
            effect = pyreg.marginal_effects(fit)["age"]
            found, within = [effect.estimate, effect.se], 1e-6
        elif name in ("coef", "se"):
            found = list(getattr(fit, name).values())
            expected = expected if isinstance(expected, list) else [expected]
        else:
            found = getattr(fit, name)
        assert found == pytest.approx(expected, rel=within), name


@needs_reference
def test_the_hours_of_married_women():
    formula = "hours ~ nwifeinc + educ + exper + exper^2 + age + kidslt6"
    fit = pyreg.tobit(formula, FOLDER / "course" / "mroz.csv")
    assert (round(fit.coef["educ"], 4), round(fit.se["educ"], 4)) == (81.6462, 21.4734)
    assert (round(fit.sigma, 2), round(fit.log_likelihood, 3)) == (1122.74, -3819.183)
