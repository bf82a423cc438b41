"""Forecasts and backtests against statsmodels and R, whose answers the scripts here store."""

import json
from pathlib import Path

import pytest

import pyreg

CASES = [
    case
    for path in sorted(Path(__file__).parent.glob("forecasts_from_*.json"))
    for case in json.loads(path.read_text(encoding="utf-8"))
]


@pytest.mark.parametrize("case", CASES, ids=[case["formula"] for case in CASES])
def test_a_forecast_agrees_with_its_peer(case):
    fit = pyreg.ols(case["formula"], "example:macrodata", time="date", weights=case.get("weights"))
    if "rows" in case:
        result = pyreg.backtest(fit, case["rows"])
    else:
        result = pyreg.forecast(fit, 6, case.get("new"))
    for name, expected in case["expected"].items():
        found = getattr(result, name)
        if name == "interval_in_levels":
            found = [end for ends in found for end in ends]
        assert found == pytest.approx(expected, rel=1e-8), name
