"""The outside answers in ../shared/reference, where that folder exists."""

import json
import math
from fractions import Fraction
from pathlib import Path

import pytest

FOLDER = Path(__file__).resolve().parents[2] / "shared" / "reference"
needs_reference = pytest.mark.needs("reference data")


def load(name):
    """A JSON file of the folder; empty without the folder, when its tests are left out."""
    return json.loads((FOLDER / name).read_text(encoding="utf-8")) if FOLDER.is_dir() else {}


def correct_digits(value, certified):
    """The log relative error; the log absolute error where the certified value is zero."""
    certified = Fraction(certified)
    error = abs(Fraction(value) - certified) / (abs(certified) or 1)
    return -math.log10(error) if error else math.inf


TEXTBOOK = {case["name"]: case for case in load("textbook/expected.json")}


def textbook_fit(name):
    """One of R's models, fitted by pyreg."""
    import pyreg

    case = TEXTBOOK[name]
    formula, options = case["formula"], dict(case["options"])
    if options.get("cov") == "cluster":
        del options["cov"]
    estimator = options.pop("estimator", None)
    if estimator == "within":
        options["absorb"] = options["entity"]
    if estimator == "first_difference":
        response, terms = formula.split(" ~ ")
        formula = f"diff({response}) ~ " + " + ".join(f"diff({t})" for t in terms.split(" + "))
    return pyreg.ols(formula, FOLDER / "textbook" / case["file"], **options)
