"""Tables in the shapes that statistical offices, spreadsheets and frames give them."""

import io
from datetime import date

import pytest

import pyreg
from pyreg.cli.main import main

from .small import FIVE, file, printed, slope

ROWS = FIVE.removeprefix("c,y,x / ")
SHAPES = {
    "years without data": '"Source","Bank", /  / "c","1960","1961","y","x", / '.replace(
        '"y","x"', '"2001","2000"'
    )
    + " / ".join(row.replace(",", ",,,", 1) + "," for row in ROWS.split(" / ")),
    "details below the header": "Title,y,x / Code,IHYQ,D7G7 / PreUnit,, / Unit,%,% / "
    "Release date,28-06-2024,19-06-2024 / Next release,30 September 2024,17 July 2024 / " + ROWS,
    "a colon for a gap": FIVE + " / F,: ,: ",
    "a header as a comment": "# y x / 1 2 / 3 5 / 2 4 / 7 8 / 5 1",
    "a comment without a space": FIVE.replace("B,", "#checked / B,"),
}


@pytest.mark.parametrize("shape", SHAPES)
def test_a_download_is_read(shape):
    text = SHAPES[shape]
    assert slope(text, "`2001` ~ `2000`" if "1960" in text else "y ~ x") == 7 / 15


def lists(text):
    return {name: list(c) for name, c in pyreg.read_csv(file(text), totals="keep").items()}


def frame(text):
    return pytest.importorskip("pandas").read_csv(file(text))


@pytest.mark.parametrize("form", [lists, frame])
def test_totals_in_memory_are_treated_as_in_a_file(form):
    fit = pyreg.ols("y ~ x", form(f"{FIVE} / Total,18,20"))
    assert fit.coef["x"] == 7 / 15
    assert "Passed over: row 6 (a total)" in printed(fit)
    assert len(pyreg.augment(fit)["fitted"]) == 5
    data = form(FIVE + " / All firms,18,20")
    for route in (pyreg.Accumulator("y ~ x").add, pyreg.describe, lambda d: pyreg.ols("y ~ x", d)):
        with pytest.raises(pyreg.DataError, match=r'Row 6 .*totals="drop"'):
            route(data)
    assert slope(data, totals="drop") == 7 / 15
    assert len(pyreg.ols("y ~ x", data, totals="keep").predict(data)) == 6


@pytest.mark.parametrize(
    "y", [[2**i for i in range(30)], [k / 7 for k in (1, 1, 2, 1, 5)], [10, 20, 30, 40, 100]]
)
def test_patterns_are_no_totals(y):
    assert pyreg.ols("y ~ t", {"y": y, "t": range(len(y))}).n == len(y)


def test_a_label_that_every_row_has_hides_no_total():
    text = " / ".join(f'"People, total",{row}' for row in f"{ROWS} / World,18,20".split(" / "))
    with pytest.raises(pyreg.DataError, match=r"Line 7 .*sum of"):
        slope("series,c,y,x / " + text)


@pytest.mark.parametrize(("cell", "cause"), [("10.5 E", "flag"), ("0:45:10", "duration")])
def test_a_column_of_disguised_numbers_is_no_category(cell, cause):
    with pytest.raises(pyreg.DataError, match=cause):
        pyreg.ols("y ~ x", io.StringIO(f"y,x\n1,{cell}\n2,1{cell}\n4,{cell}\n"))


MONTHS = [date(2019 + i // 12, i % 12 + 1, 1) for i in range(26)]
SERIALS = [(month - date(1899, 12, 30)).days for month in MONTHS]


@pytest.mark.parametrize(
    "times",
    [
        SERIALS,
        SERIALS[::3],
        [43831, 43838, 43844, 43852, 43859],
        ["2019-3", "2019-4", "2020-1", "2020-2"],
        ["3Q2019", "4Q2019", "1Q2020"],
        ["Q3-19", "Q4-19", "Q1-20"],
        ["FY2018", "FY2019", "FY2020"],
        ["Aug 2020", "Sept 2020", "Oct. 2020"],
    ],
)
def test_more_codes_for_periods(times):
    fit = pyreg.ols("y ~ trend()", {"y": range(len(times)), "t": times}, time="t")
    assert fit.coef["trend()"] == 1
    assert fit.predict({"t": times[2]}) == [2]


@pytest.mark.parametrize(
    "times",
    [
        *([int(f"{month:{form}}") for month in MONTHS] for form in ("%y%m", "%m%Y", "%Y%m%d%H")),
        [86_400 * serial for serial in SERIALS],
    ],
)
def test_other_dates_in_digits_are_never_plain_numbers(times):
    with pytest.raises(pyreg.DataError, match="dates written as numbers"):
        slope({"y": range(26), "t": times}, "y ~ trend()", time="t")


def test_an_index_of_text_names_the_rows():
    data = frame(FIVE).set_index("c")
    data.loc["Total"] = data.sum()
    assert slope(data) == 7 / 15
    data = data.rename({"Total": "All"})
    with pytest.raises(pyreg.DataError, match="totals="):
        slope(data)
    assert slope(data, totals="drop") == 7 / 15


@pytest.mark.parametrize(
    "command",
    [
        ["fit", "y ~ x"],
        ["explain", "y ~ x"],
        ["interpret", "y ~ x"],
        ["compare", "y ~ x", "y ~ 1"],
        ["predict", "y ~ x", "--at", "x=1"],
        ["plot", "y ~ x"],
        ["augment", "y ~ x"],
        ["derive", "r = y / x"],
        ["dickey-fuller", "y", "--consecutive"],
    ],
    ids=lambda command: command[0],
)
def test_every_command_says_once_what_it_passed_over(command, tmp_path, capsys):
    path = tmp_path / "a.csv"
    path.write_text(f"{FIVE} / Total,18,20\n".replace(" / ", "\n"), encoding="utf-8")
    assert main([command[0], str(path), *command[1:]]) == 0
    assert " ".join("".join(capsys.readouterr()).split()).count("line 7 (a total)") == 1


def test_a_derived_table_says_what_was_passed_over():
    assert "line 7 (a total)" in str(pyreg.derive(file(f"{FIVE} / Total,18,20"), r="y / x"))


def test_statas_year_has_52_weeks_where_isos_may_have_53():
    data = {"y": [1, 2, 3, 4], "t": ["2020w51", "2020w52", "2021w1", "2021w2"]}
    assert pyreg.ols("y ~ trend()", data, time="t").coef["trend()"] == 1
    data = {"y": [1, 2, 4, 5], "t": ["2020-W51", "2020-W52", "2021-W01", "2021-W02"]}
    assert pyreg.ols("y ~ trend()", data, time="t").coef["trend()"] == 1


def test_an_index_of_several_levels_names_the_rows_by_its_first():
    data = frame(FIVE + " / Total,18,20").assign(k=0, j=1)
    assert slope(data.set_index(["c", "k"])) == 7 / 15
    assert pyreg.ols("y ~ x", data.drop(columns="c").set_index(["j", "k"])).n == 6
