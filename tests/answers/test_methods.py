"""Instruments, GLS and unit roots against R, whose answers methods_from_r.R stores."""

import json
from pathlib import Path

import pytest

import pyreg

from .test_r import flat

CASES = json.loads(Path(__file__).with_name("methods_from_r.json").read_text(encoding="utf-8"))


def statistic(name, result, case, data):
    match name:
        case "first_stage_f" | "wu_hausman" | "sargan":
            return getattr(pyreg, name)(result).statistic
        case "hausman":
            where = case["options"].get("where")
            fixed = pyreg.ols(case["formula"], data, absorb="firm", where=where)
            return pyreg.hausman(fixed, result).statistic
        case "residuals":
            return result.residuals[:3]
        case "predict":
            return result.predict(data)[:3]
    return getattr(result, name)


@pytest.mark.parametrize("case", CASES.values(), ids=list(CASES))
def test_a_method_agrees_with_r(case):
    data = pyreg.example(case["data"])
    result = getattr(pyreg, case["call"])(case["formula"], data, **case["options"])
    for name, expected in case["expected"].items():
        assert flat(statistic(name, result, case, data)) == pytest.approx(expected, rel=1e-8), name
