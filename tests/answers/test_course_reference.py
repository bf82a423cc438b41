"""Instruments, GLS and unit roots on a textbook's data, against R and statsmodels."""

import pytest

import pyreg

from .. import reference

CALLS = ("iv", "random_effects", "prais_winsten", "dickey_fuller")
CASES = [case for case in reference.load("course/expected.json") if case["call"] in CALLS]


def found(result, name, case, data):
    if name == "first_stage_f":
        return {x: pyreg.first_stage_f(result, x).statistic for x in result.first_stage}
    if name in ("wu_hausman", "sargan"):
        return getattr(pyreg, name)(result).statistic
    if name == "hausman":
        formula = case["formula"].replace("educ + black + hisp + ", "")  # these never change
        fixed = pyreg.ols(formula, data, absorb=case["options"]["entity"])
        return pyreg.hausman(fixed, result).statistic
    value = getattr(result, name)
    return dict(value) if name in ("coef", "se") else value


@reference.needs_reference
@pytest.mark.parametrize("case", CASES)
def test_the_course_agrees_with_the_reference(case):
    data = reference.FOLDER / "course" / case["file"]
    result = getattr(pyreg, case["call"])(case["formula"], data, **case["options"])
    for name, expected in case["expected"].items():
        assert found(result, name, case, data) == pytest.approx(expected, rel=1e-7), name
