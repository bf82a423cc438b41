"""A derived column is its expression, to the last bit, and the table around it is unchanged."""

import csv
import io
import random

import pytest

import pyreg
from pyreg.cli.main import main
from pyreg.tables import memory

_draw = random.Random(3)
FLOATS = {name: [_draw.uniform(1, 9) for _ in range(30)] for name in "yab"}
FLOATS["b"][4] = FLOATS["b"][17] = None
PANEL = {"entity": "firm", "time": "year"}


def numbers(fit):
    return list(fit.coef.values()), list(fit.se.values()), fit.dropped


@pytest.mark.parametrize("expression", ["a^9", "a / 3 + b", "a / b", "log(a * b)", "a > b"])
def test_a_fit_of_the_column_is_the_fit_of_the_expression(expression, monkeypatch):
    table = pyreg.derive(FLOATS, z=expression)
    expected = numbers(pyreg.ols(f"y ~ a^8 + I({expression})", FLOATS))
    assert numbers(pyreg.ols("y ~ a^8 + z", table)) == expected
    monkeypatch.setattr(memory, "ROWS_IN_A_PIECE", 7)
    assert numbers(pyreg.ols("y ~ a^8 + z", table)) == expected


def test_rounding_in_derived_columns_does_not_hide_collinearity():
    table = pyreg.derive(FLOATS, u="100 * log(a)", v="100 * log(b)", w="100 * log(a * b)")
    with pytest.raises(pyreg.CollinearityError, match=r"w = u \+ v"):
        pyreg.ols("y ~ u + v + w", table)


def test_values_are_plain_and_the_data_are_left_alone():
    data = {"a": [1, 4, None, 0], "g": ["n", "s", "s", None]}
    table = pyreg.derive(data, {"a half": "a / 2"}, big="`a half` > 1", one="1", h="g")
    assert table == {
        **data,
        "a half": [0.5, 2.0, None, 0.0],
        "big": [0, 1, None, 0],
        "one": [1, 1, 1, 1],
        "h": data["g"],
    }
    assert list(data) == ["a", "g"]


def test_rows_that_fail_where_stay_with_the_new_column_missing():
    table = pyreg.derive({"a": [100, 0, 10]}, z="log10(a)", where="a > 0")
    assert table == {"a": [100, 0, 10], "z": [2, None, 1]}


def test_lags_follow_entity_and_time_whatever_the_order_of_the_rows():
    data = {"firm": list("BAABA"), "year": [2, 4, 1, 1, 2], "x": [5, 9, 1, 2, 8]}
    table = pyreg.derive(data, change="diff(x)", t="trend()", before="lag(firm)", **PANEL)
    assert table["change"] == [3, None, None, None, 7]
    assert table["t"] == [2, 4, 1, 1, 2]
    assert table["before"] == ["B", None, None, None, "A"]


def test_a_derived_category_stays_one():
    table = pyreg.derive("example:macrodata", season="C(quarter)")
    assert list(pyreg.ols("unemp ~ season", table).coef)[1] == "season[2]"


def test_columns_keep_the_way_in_which_they_were_read(tmp_path):
    text = "y;x;id\n1,5;1.200;007\n2,25;-99;07\n4;3.100;7\n8,5;9.000;007\n3;950;07\n"
    reading = {"thousands": ".", "missing": "-99"}
    table = pyreg.derive(io.StringIO(text), z="x / 1000", **reading)
    expected = numbers(pyreg.ols("y ~ x + I((x / 1000)^2)", io.StringIO(text), **reading))
    assert numbers(pyreg.ols("y ~ x + z^2", table)) == expected
    table.save(tmp_path / "t.csv")
    assert pyreg.read_csv(tmp_path / "t.csv") == table


def test_a_saved_table_reads_back_to_the_same_bits_and_runs_no_formula(tmp_path):
    path = tmp_path / "t.csv"
    table = pyreg.derive(FLOATS | {"note": ["=1+1", "@x", "-a"] * 10}, z="-exp(a) / b")
    table.save(path)
    rows = list(csv.DictReader(path.read_text().splitlines()))
    for name in "yabz":
        assert [float(row[name]) if row[name] else None for row in rows] == list(table[name])
    assert {row["note"] for row in rows} == {"'=1+1", "'@x", "'-a"}


def test_the_command_writes_every_digit_of_the_file(tmp_path, capsys):
    path = tmp_path / "t.csv"
    path.write_text(",a,b\nFiat,0.12345678901234567890123,4\nFord,NA,2\nKia,1.50,1\n")
    assert main(["derive", str(path), "half = b / 2", "two = half >= 1 and b != 4"]) == 0
    assert capsys.readouterr().out.splitlines() == [
        "rownames,a,b,half,two",
        "Fiat,0.12345678901234567890123,4,2.0,0",
        "Ford,,2,1.0,1",
        "Kia,1.50,1,0.5,0",
    ]


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"a": "a / 2"}, 'already have a column "a"'),
        ({"z": "log(a - 5)"}, "undefined in row"),
        ({"z": "c + 1"}, 'no column "c"'),
        ({"z": 3}, "expression in text"),
        ({"z": [1, 2]}, "2 values for 30 rows"),
        ({"time": "a - 1990"}, "also an option"),
    ],
)
def test_refusals(keywords, message):
    with pytest.raises(pyreg.PyregError, match=message):
        pyreg.derive(FLOATS, **keywords)


def test_a_list_of_values_is_a_column_in_which_nan_is_missing():
    data = {"x": [0, 1, None, 2], "y": [1, 5, 9, 3]}
    fit = pyreg.ols("y ~ x", data)
    table = pyreg.derive(data, fitted=fit.predict(data), error="y - fitted")
    assert table["fitted"] == [2, 3, None, 4] and table["error"] == [-1, 2, None, -1]
    assert pyreg.derive(data, g=list("abcd"), where="y > 1")["g"] == [None, "b", "c", "d"]
