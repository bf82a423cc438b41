"""Rows that are no observations are passed over or refused, and observations never are."""

import random

import pytest

import pyreg
from pyreg.tables import csv_rows as blocks

from .small import FIVE, file, printed, slope

MIDDLE = FIVE.replace("C,2,4", "{} / C,2,4")
PASSED_OVER = {
    "a total": (FIVE + " / Total,18,20", "line 7 (a total)"),
    "a total in the middle": (MIDDLE.format("Total,18,20"), "line 4 (a total)"),
    "a total first": (FIVE.replace("A,", "Grand total:,18,20 / A,"), "line 2 (a total)"),
    "a sum beside a rate that is not used": (
        "c,y,x,z / A,1,2,3 / B,3,5,1 / C,2,4,4 / U,7,8,6 / Z,5,1,2 / Sum,18,20,3.3",
        "line 7 (a total)",
    ),
    "a title": ("Survey of 2020 / Source: the office / " + FIVE, "lines 1 to 2 (above the header)"),
    "figures above the header": ("Year,2020, / Rows,5, / " + FIVE, "lines 1 to 2"),
    "two rows of units": (FIVE.replace("A,", ",USD,years / ,real,full / A,"), "2 to 3 (units)"),
    "details below": (FIVE + " /  / Updated,2020-01-01,", "line 8 (below the table)"),
    "aligned columns between prose": (
        f"A survey of five firms / {FIVE.replace(',', '  ')} / Source: the office, in 2020",
        "line 1 (above the header) and line 8 (below the table)",
    ),
    "a note with a comma": (FIVE + " /  / From the office, 2020", "line 8 (below the table)"),
}


@pytest.mark.parametrize("case", PASSED_OVER)
def test_what_has_one_reading_is_read_and_said(case):
    text, note = PASSED_OVER[case]
    assert slope(text) == 7 / 15
    assert note in printed(pyreg.ols("y ~ x", file(text)))
    assert note in printed(pyreg.nls("y ~ a + b*x", file(text), start={"a": 0, "b": 1}))
    assert note in printed(pyreg.Accumulator("y ~ x").add(file(text)).fit())


IN_DOUBT = {
    "another label": FIVE + " / All firms,18,20",
    "another label in the middle": MIDDLE.format("All firms,18,20"),
    "another label, and rounded": MIDDLE.format("World,19,20"),
    "a rounded total": MIDDLE.format("TOTAL,19,19"),
    "a near miss": FIVE + " / Total,18,21",
    "two means": FIVE + " / Mean,3.6,4 / Mean,3.6,4",
    "a sum and a mean": FIVE + " / Sum,18,20 / Mean,3.6,4",
    "sums, then a row": "c,y,x / A,1,2 / B,3,5 / Sum,4,7 / C,2,4 / U,7,8 / Sum,9,12 / Z,5,1",
    "sums among the rows": MIDDLE.format("Sum,4,7") + " / Sum,14,13",
    "subtotals": MIDDLE.format("Total A-B,4,7") + " / Total C-Z,14,13 / Grand total,18,20",
    "subtotals alone": MIDDLE.format("North Total,4,7") + " / South Total,14,13",
    "a total of one column alone": FIVE + " / Total,18,4",
    "a total of more than these rows": MIDDLE.format("Total,31,44"),
}


@pytest.mark.parametrize("case", IN_DOUBT)
def test_a_row_in_doubt_is_refused(case):
    with pytest.raises(pyreg.DataError, match='totals="drop"'):
        slope(IN_DOUBT[case])
    assert slope(IN_DOUBT[case], totals="drop") == 7 / 15
    assert "a total)" in printed(pyreg.ols("y ~ x", file(IN_DOUBT[case]), totals="drop"))
    assert pyreg.ols("y ~ x", file(IN_DOUBT[case]), totals="keep").n > 5


@pytest.mark.parametrize("totals", [None, "drop"])
@pytest.mark.parametrize(
    "below",
    [
        "Total,18,20 / % change,4,9",
        "All firms,18,20 / % change,4,9",
        ",18,20 / ,3.6,4",
        "Min,1,1 / Max,7,8 / Mean,3.6,4 / N,5,5",
        "Average of all,3.6,4 / Standard deviation,2.41,2.74",
    ],
)
def test_rows_beside_a_summary_are_neither_fitted_nor_dropped_unasked(below, totals):
    with pytest.raises(pyreg.DataError, match="footer="):
        slope(f"{FIVE} / {below}", totals=totals)
    assert slope(f"{FIVE} / {below}", footer=below.count("/") + 1) == 7 / 15


def test_a_row_below_a_small_total_is_not_fitted_by_dropping_it():
    with pytest.raises(pyreg.DataError, match="line 6"):
        slope("c,y,x / A,1,2 / B,3,1 / C,2,4 / Total,6,7 / % change,4,9", totals="drop")


def test_dropping_sums_keeps_the_rows_among_them():
    text = f"{FIVE} / Sum,18,20 / D,1,3 / E,2,2 / Sum,3,5 / F,4,4"
    with pytest.raises(pyreg.DataError, match="lines 7 and 10"):
        slope(text)
    assert pyreg.ols("y ~ x", file(text), totals="drop").n == 8


@pytest.mark.parametrize("below", ["", " / W,4,4"])
def test_a_total_of_gains_and_losses_need_not_stand_out(below):
    text = "c,y,x / A,10,20 / B,-8,-15 / C,12,14 / U,-7,-8 / World,7,11" + below
    with pytest.raises(pyreg.DataError, match=r"Line 6 .*sum of"):
        slope(text)
    assert pyreg.ols("y ~ x", file(text), totals="keep").n >= 5


def test_numbers_alone_are_searched_in_a_file_but_in_memory_only_on_request():
    columns = {"y": [1, 2, 3, 4, 10], "x": [2, 1, 4, 3, 10]}
    text = "y,x / 1,2 / 2,1 / 3,4 / 4,3 / 10,10"
    with pytest.raises(pyreg.DataError, match="totals="):
        slope(file(text))
    assert slope(file(text), totals="drop") == slope(columns, totals="drop") == 3 / 5
    assert pyreg.ols("y ~ x", columns).n == 5


def test_the_models_columns_decide_even_when_others_are_read():
    rows = [f"{2000 + t},{y},{t % 3}" for t, y in enumerate([1, 3, 2, 7, 5, 4])]
    text = " / ".join(["year,y,rate", *rows, "Total,22,1.2"])
    assert pyreg.ols("y ~ lag(y)", file(text)).n == 5
    assert pyreg.augment(pyreg.ols("y ~ 1", file(text)))["y"] == [1, 3, 2, 7, 5, 4]


def test_a_condition_may_name_a_total_that_is_passed_over():
    assert slope(FIVE + " / Total,18,20", where="c != 'Total'") == 7 / 15


@pytest.mark.parametrize("block", [40, 3000, 1 << 18])
@pytest.mark.parametrize(
    ("label", "place"), [("World", 0), ("World", 2), ("World", 1500), ("Total", 700)]
)
def test_a_total_in_a_long_file(label, place, block, monkeypatch):
    monkeypatch.setattr(blocks, "CHARACTERS_IN_A_BLOCK", block)
    rows = [("a", i * i % 19, i * 7 % 11) for i in range(1500)]
    rows.insert(place, (label, sum(row[1] for row in rows), sum(row[2] for row in rows)))
    text = " / ".join(["c,y,x", *(f"{c},{y},{x}" for c, y, x in rows)])
    if label == "Total":
        assert pyreg.ols("y ~ x", file(text)).n == 1500
    else:
        with pytest.raises(pyreg.DataError, match=f"Line {place + 2} .*totals"):
            slope(text)
    assert pyreg.ols("y ~ x", file(text), totals="drop").n == 1500


@pytest.mark.parametrize("totals", [None, "drop"])
@pytest.mark.parametrize(
    "text",
    [
        "y,x,a,b,c,d / 5.1,2.2,1,0,0,0 / 3.4,7.1,0,1,0,0 / 6.2,4.3,0,0,1,0 / 2.9,1.8,0,0,0,1 / "
        "4.4,3.5,1,1,0,0",
        "c,y,x / good,1,2 / average,3,5 / poor,2,4 / good,7,8 / average,5,1",
        "c,y,x / Al,1,2 / Bo,3,5 / Cy,2,4 / Di,7,8 / Max,5,1",
        "c,y,x / # 1,1,2 / # 2,3,5 / # 3,2,4 / # 4,7,8 / * 5,5,1",
        'y x / "1" 1 2 / "2" 3 5 / "3" 2 4 / "4" 7 8 / "5" 5 1',
        "rating,y,x / poor,1,2 / good,5,5 / poor,2,1 / good,4,4 / average,3,1",
        "s,y,x / IA,1,2 / KS,3,5 / MN,2,4 / ND,7,8 / SD,4,4",
        FIVE.replace("Z", '"Population, total"'),
        FIVE.replace("Z", "Total Energies"),
        "y,x / 0,1 / 1,0 / 0,0 / 0,0 / 1,1",
    ],
)
def test_observations_that_resemble_totals_or_notes(text, totals):
    assert pyreg.ols("y ~ x", file(text), totals=totals).n == 5


def test_a_firm_called_total_is_never_dropped_unasked():
    text = "c,y,x / Shell,1,2 / Total,3,5 / Shell,2,4 / Total,7,8 / Total,5,1"
    with pytest.raises(pyreg.DataError, match=r'Line 3 .*totals="keep"'):
        slope(text)
    assert slope(text, totals="keep") == 7 / 15


def test_chance_seldom_makes_a_total():
    draw = random.Random(1)
    kinds = [
        lambda: draw.randint(0, 1),
        lambda: int(draw.random() < 0.1),
        lambda: draw.randint(0, 9),
        lambda: draw.randint(-9, 9),
        lambda: round(draw.gauss(0, 1), 1),
        lambda: round(draw.lognormvariate(3, 1)),
    ]
    refused = 0
    for value in kinds * 100:
        rows = [f"{value()},{value()}" for _ in range(draw.randint(6, 20))]
        try:
            assert len(pyreg.read_csv(file(" / ".join(["y,x", *rows])))["y"]) == len(rows)
        except pyreg.DataError:
            refused += 1
    assert refused <= 3


def test_a_header_of_years_below_details_of_the_export():
    text = '"Source","Survey", /  / "Updated","2020-01-01", /  / "c","2000","2001", / '
    text += " / ".join(f'"{c}","{x}","{y}",' for c, y, x in zip("ABCUZ", "13275", "25481"))
    assert slope(text, "`2001` ~ `2000`") == 7 / 15


@pytest.mark.parametrize("ragged", [None, "drop", "pad"])
def test_two_tables_are_never_pooled(ragged):
    text = ",y,x / 202001,1,2 / 202002,2,1 / 202003,4,5 / 202004,3,3 /  / Annual figures / ,y,x"
    text += " / 2020,40,11 / 2021,-9,30"
    with pytest.raises(pyreg.DataError, match=r"Line 7 .*footer=4 .*skip=7"):
        slope(text, ragged=ragged)
    assert slope(text, footer=4) == 22 / 35
    assert len(pyreg.read_csv(file(text), skip=7)["y"]) == 2


def test_row_names_are_no_regressor():
    text = "rownames,y,x / 1,1,2 / 2,3,1 / 3,4,5 / 4,8,4 / 5,9,7"
    assert list(pyreg.ols("y ~ .", file(text)).coef) == ["Intercept", "x"]


@pytest.mark.parametrize("last", ["Z,20 p,11 b", "Smith, John Paul,5,1", "Z,5", "Z,about 5,1"])
def test_a_bad_last_row_is_no_note(last):
    with pytest.raises(pyreg.DataError, match=r"(?i)line 7"):
        slope(f"{FIVE} / {last}")


def test_a_row_too_long_by_an_empty_cell():
    with pytest.raises(pyreg.DataError, match=r"Line 3 .*long row"):
        slope("y,x,note / 1,950, / 2,1,200, / 4,400, / 7,900,")


@pytest.mark.parametrize(
    "text",
    ["y,x / 1,1 / 2,1 / , / 4,1 / 8,1 / 7,1 / 3,1 / 5,1", "y / 1 / 2 /  / 4 / 8 / 7 / 3 / 5"],
)
def test_a_lag_stops_at_a_row_of_gaps(text):
    assert pyreg.ols("y ~ lag(y)", file(text), consecutive=True).n == 5


def test_a_row_that_only_repeats_another_among_zeros_is_no_sum():
    assert pyreg.ols("y ~ x", file("y,x" + " / 0,0" * 5 + " / 2.5,40 / 2.5,40")).n == 7
