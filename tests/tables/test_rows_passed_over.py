"""Rows that are no observations are passed over or refused, and observations never are."""

import io
import random

import pytest

import pyreg
from pyreg.tables.files import blocks
from pyreg.tables.reading import open_data

from .small import FIVE, file, printed, slope

MIDDLE = FIVE.replace("C,2,4", "{} / C,2,4")
RATES = "c,y,x,z / Total,18,4.1,3.3 / A,1,2,3 / B,3,5,1 / C,2,4,4 / U,7,8,6 / Z,5,1,2"
PASSED_OVER = {
    "a total": (FIVE + " / Total,18,20", "line 7 (a total)"),
    "a total in the middle": (MIDDLE.format("Total,18,20"), "line 4 (a total)"),
    "a total first, beside rates": (RATES, "line 2 (a total)"),
    "a rounded total": (MIDDLE.format("TOTAL,19,19"), "line 4 (a total)"),
    "subtotals": (
        MIDDLE.format("Total A-B,4,7") + " / Total C-Z,14,13 / Grand total,18,20",
        "lines 4, 8 and 9 (each a total)",
    ),
    "a sum and a mean": (FIVE + " / Sum,18,20 / Mean,3.6,4", "lines 7 and 8"),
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
    "a sum and a mean without labels": FIVE + " / ,18,20 / ,3.6,4",
    "a mean and a sum without labels": FIVE + " / ,3.6,4 / ,18,20",
    "no label, beside rates": RATES.replace("Total", ""),
    "a total of more than these rows": MIDDLE.format("Total,31,44"),
}


@pytest.mark.parametrize("case", IN_DOUBT)
def test_a_row_in_doubt_is_refused(case):
    with pytest.raises(pyreg.DataError, match='totals="drop"'):
        slope(IN_DOUBT[case])
    assert slope(IN_DOUBT[case], totals="drop") == 7 / 15
    assert "a total)" in printed(pyreg.ols("y ~ x", file(IN_DOUBT[case]), totals="drop"))
    assert pyreg.ols("y ~ x", file(IN_DOUBT[case]), totals="keep").n > 5


@pytest.mark.parametrize("workers", [None, 2])
@pytest.mark.parametrize("place", [0, 700, 1500])
def test_an_unlabelled_total_anywhere_in_a_long_file(place, workers, monkeypatch):
    monkeypatch.setattr(blocks, "CHARACTERS_IN_A_BLOCK", 3000)
    rows = [("a", i * i % 19, i * 7 % 11) for i in range(1500)]
    rows.insert(place, ("World", sum(row[1] for row in rows), sum(row[2] for row in rows)))
    text = " / ".join(["c,y,x", *(f"{c},{y},{x}" for c, y, x in rows)])
    with pytest.raises(pyreg.DataError, match=f"Line {place + 2} .*totals"):
        slope(text, workers=workers)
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
        "c,y,x / Shell,1,2 / Total,3,5 / Shell,2,4 / Total,7,8 / Total,5,1",
    ],
)
def test_observations_that_resemble_totals_or_notes(text, totals):
    assert pyreg.ols("y ~ x", file(text), totals=totals).n == 5


def test_chance_makes_no_totals():
    draw = random.Random(1)
    kinds = [
        lambda: draw.randint(0, 1),
        lambda: int(draw.random() < 0.1),
        lambda: draw.randint(0, 9),
        lambda: draw.randint(-9, 9),
        lambda: round(draw.gauss(0, 1), 1),
        lambda: round(draw.lognormvariate(3, 1)),
    ]
    for trial in range(1000):
        height, width = (20, 100) if trial < 12 else (draw.randint(6, 9), draw.randint(2, 5))
        value = kinds[trial % len(kinds)]
        rows = [[f"v{j}" for j in range(width)]]
        rows += [[str(value()) for _ in range(width)] for _ in range(height)]
        [piece] = open_data(file(" / ".join(map(",".join, rows)))).select(["v0"]).pieces()
        assert len(piece()["v0"].cells) == height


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
    assert pyreg.ols("y ~ lag(y)", file(text)).n == 5


@pytest.mark.parametrize("rows", ["1,5;1\n2,5;2\n4;4\n8;7\n", "6;11\n1;2\n3;5\n2;4\n"])
def test_a_sum_that_could_be_chance_is_dropped_on_request(rows):
    assert pyreg.ols("y ~ x", io.StringIO("y;x\n" + rows)).n == 4
    assert pyreg.ols("y ~ x", io.StringIO("y;x\n" + rows), totals="drop").n == 3


def test_a_long_file_is_searched_for_totals_only_if_a_row_dwarfs_the_rest(tmp_path, monkeypatch):
    monkeypatch.setattr(blocks, "CHARACTERS_IN_A_BLOCK", 4000)
    draw = random.Random(5)
    rows = [[round(draw.gauss(0, 9), 2) for _ in "yxz"] for _ in range(20_000)]

    def fit_of(name, rows):
        (tmp_path / name).write_text("y,x,z\n" + "".join(f"{y},{x},{z}\n" for y, x, z in rows))
        return pyreg.ols("y ~ x + z", tmp_path / name)

    total = [round(sum(column), 2) for column in zip(*rows)]
    with pytest.raises(pyreg.DataError, match=r"Line 9002 .* totals row"):
        fit_of("total.csv", [*rows[:9000], total, *rows[9000:]])
    monkeypatch.delattr("pyreg.tables.totals.find_totals")
    assert fit_of("plain.csv", rows).n == len(rows)
