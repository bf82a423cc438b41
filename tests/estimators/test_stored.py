"""Accumulators that are saved, pickled, or converted from the pickles of pyreg 0.1.0."""

import json
import os
import pickle
import pickletools
import subprocess
import sys
from pathlib import Path

import pytest

import pyreg

STORED = Path(__file__).with_name("stored")
TOOL = Path(__file__).parents[2] / "tools/upgrade_accumulator.py"
EXPECTED = json.loads((STORED / "expected.json").read_text(encoding="utf-8"))
RELEASED = json.loads((STORED / "format2/expected.json").read_text(encoding="utf-8"))


def grunfeld(rows):
    return {name: column[rows] for name, column in pyreg.example("grunfeld").items()}


def first_part(name):
    return pyreg.Accumulator(EXPECTED[name]["formula"], **EXPECTED[name]["options"]).add(
        grunfeld(slice(130))
    )


def upgrade(old, new):
    return subprocess.run([sys.executable, TOOL, old, new], capture_output=True, text=True)


def assert_goes_on_to_the_whole_fit(accumulator, name):
    case, fit = EXPECTED[name], accumulator.fit()
    assert (dict(fit.coef), dict(fit.se)) == (case["coef"], case["se"])
    whole = pyreg.ols(case["formula"], grunfeld(slice(None)), **case["options"])
    assert accumulator.add(grunfeld(slice(130, None))).fit().to_dict() == whole.to_dict()


@pytest.mark.parametrize("name", EXPECTED)
def test_a_saved_or_pickled_accumulator_opens_whole(name, tmp_path):
    first_part(name).save(tmp_path / "sums.json")
    assert_goes_on_to_the_whole_fit(pyreg.Accumulator.load(tmp_path / "sums.json"), name)
    assert_goes_on_to_the_whole_fit(pickle.loads(pickle.dumps(first_part(name))), name)


@pytest.mark.parametrize("name", EXPECTED)
def test_a_file_of_format_2_opens_whole(name):
    assert_goes_on_to_the_whole_fit(pyreg.Accumulator.load(STORED / f"{name}.json"), name)


@pytest.mark.parametrize("name", EXPECTED)
def test_a_pickle_of_format_1_is_converted_whole(name, tmp_path):
    with pytest.raises(pyreg.DataError, match="upgrade_accumulator"):
        pyreg.Accumulator.load(STORED / f"{name}.pickle")
    assert upgrade(STORED / f"{name}.pickle", tmp_path / "new.json").returncode == 0
    assert_goes_on_to_the_whole_fit(pyreg.Accumulator.load(tmp_path / "new.json"), name)


def test_a_converted_accumulator_keeps_its_dot_its_missing_marks_and_its_dropped_rows(tmp_path):
    rows = {"Y": [1.5, 2, None, 4, 7, 3, 9, 2.25], "a": [1, 3, 2, -999, 5, 8, 2, 4]}
    rows |= {"id": range(8), "g": ["NA", "x", "x", "NA", "NA", "x", "NA", "x"]}
    expected = pyreg.ols("y ~ . - id", rows, missing=-999, not_missing="NA")
    assert upgrade(STORED / "list.pickle", tmp_path / "new.json").returncode == 0
    first, empty = (pyreg.Accumulator.load(tmp_path / f"new-{i}.json") for i in (1, 2))
    assert (first.fit().coef, first.fit().dropped) == (expected.coef, (2, 3))
    assert first.add(rows).fit().n == 2 * expected.n
    assert empty.add(rows).fit().coef == pyreg.ols("y ~ a", rows).coef


def test_the_tool_runs_nothing_that_a_pickle_names_and_overwrites_nothing(tmp_path):
    class MakesAFolder:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "made"),)

    old = tmp_path / "old.pickle"
    old.write_bytes(pickle.dumps(MakesAFolder()))
    refused = upgrade(old, tmp_path / "new.json")
    assert refused.returncode == 2 and "mkdir" in refused.stderr
    assert "exists already" in upgrade(STORED / "plain.pickle", old).stderr
    assert list(tmp_path.iterdir()) == [old] and b"mkdir" in old.read_bytes()


def test_a_pickle_names_no_class():
    steps = pickletools.genops(pickle.dumps(first_part("absorbed"), protocol=2))
    assert [name for step, name, _ in steps if step.name == "GLOBAL"] == [
        "pyreg _unpickle_accumulator"
    ]


def test_sums_of_thousands_of_digits_and_reading_options_are_stored(tmp_path):
    rows = {"x": ["1,5e-300", "2", "3", "?"], "y": ["1", "2", "7", "1"]}
    accumulator = pyreg.Accumulator("y ~ x^9", decimal=",", missing=iter(["?"])).add(rows)
    accumulator.save(tmp_path / "long.json")
    loaded = pyreg.Accumulator.load(tmp_path / "long.json")
    assert loaded.fit().exact.coef == accumulator.fit().exact.coef
    assert loaded.add(rows).fit().n == 6


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda text: text[:500], "damaged"),
        (lambda text: text.replace('"n": 130', '"n": 131'), "damaged"),
        (lambda text: "[]", "not a saved Accumulator"),
        (lambda text: "[" * 100_000, "damaged"),
        (lambda text: text.replace('"format": 2', '"format": 3'), "newer pyreg, in format 3"),
    ],
)
def test_a_damaged_or_newer_file_is_refused(spoil, message, tmp_path):
    path = tmp_path / "sums.json"
    path.write_text(spoil((STORED / "plain.json").read_text(encoding="utf-8")), encoding="utf-8")
    with pytest.raises(pyreg.DataError, match=message):
        pyreg.Accumulator.load(path)
    with pytest.raises(pyreg.DataError, match="Cannot read"):
        pyreg.Accumulator.load(tmp_path / "absent.json")


@pytest.mark.parametrize("file", [*(f"{name}.json" for name in RELEASED), "plain.pickle"])
def test_a_released_accumulator_opens_whole(file):
    path = STORED / "format2" / file
    case = RELEASED[path.stem]
    if path.suffix == ".json":
        accumulator = pyreg.Accumulator.load(path)
    else:
        accumulator = pickle.loads(path.read_bytes())
    fit = accumulator.fit()
    assert (dict(fit.coef), dict(fit.se)) == (case["coef"], case["se"])
    data = pyreg.derive(grunfeld(slice(None)), before="lag(invest)", consecutive=True)
    rest = {name: list(column)[130:] for name, column in data.items()}
    whole = pyreg.ols(case["formula"], data, **case["options"])
    assert accumulator.add(rest).fit().coef == pytest.approx(dict(whole.coef), rel=1e-12)
