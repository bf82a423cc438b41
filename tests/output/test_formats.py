"""CSV, saving by suffix, and text that must stay readable where it is used."""

import csv
import io
import json
import math
import re
import subprocess
import sys
from decimal import Decimal
from fractions import Fraction
from urllib.parse import unquote

import pytest
from hypothesis import given, strategies as st

import pyreg
from pyreg.cli.main import main
from pyreg.output.csv import DataTable, csv_text
from pyreg.output.document import Heading, Lines, Paragraph, Table
from pyreg.output.latex import render_latex

SMALL = {"x": [1, 2, 3, 5, 8], "y": [2, 5, 4, 9, 7]}
LATIN_LETTERS = [
    chr(code)
    for code in (*range(0xC0, 0x180), *range(0x218, 0x21C), *range(0x1EA0, 0x1EFA))
    if chr(code).isalpha()
]


def rows_of(text):
    return list(csv.reader(io.StringIO(text, newline="")))


@pytest.fixture(scope="module")
def fit():
    return pyreg.ols("y ~ x", SMALL)


@given(st.lists(st.floats(allow_nan=False), min_size=1))
def test_floats_read_back_to_the_same_bits(values):
    [row] = rows_of(csv_text([values]))
    assert [float(cell).hex() for cell in row] == [value.hex() for value in values]


def test_other_numbers_and_missing_values():
    row = [-(10**30), Decimal("-1.10"), Fraction(-1, 4), None, math.nan, "-2.5e3", "+1"]
    assert csv_text([row]) == f"-1{'0' * 30},-1.10,-0.25,,,-2.5e3,+1"


@pytest.mark.parametrize(
    "text", ["=1+1", "+A1", "-A1", "-1+2", "@SUM(A1)", " =1", "\t=1", "\r=1", "＝1", "-"]
)
def test_a_formula_stays_text_in_cells_and_headers(text):
    assert rows_of(DataTable({text: [text]}).to_csv()) == [["'" + text], ["'" + text]]


@given(st.lists(st.text('ab,";\r\n =東'), min_size=2, max_size=4))
def test_text_keeps_to_its_own_cell(texts):
    [row] = rows_of(csv_text([texts]))
    assert [cell.removeprefix("'") for cell in row] == texts


def test_a_saved_table_is_read_back_by_pyreg(tmp_path):
    table = DataTable({"a": [0.1 + 0.2, None, -1e-300], "b, c": ["Zürich", "x", None]})
    table.save(tmp_path / "rows.csv")
    assert pyreg.read_csv(tmp_path / "rows.csv") == table


def test_a_long_table_prints_its_top_and_saves_in_full():
    table = DataTable({"a": list(range(1000))})
    assert re.findall(r"\d[\d,]*", str(table)) == [*"0123456789", "1,000"]
    assert len(table.to_csv().splitlines()) == 1001


def test_the_csv_of_a_result_is_unrounded(fit):
    header, _, slope, *_ = rows_of(fit.to_csv())
    assert header[1:3] == ["Estimate", "Std. error"]
    numbers = [fit.coef["x"], fit.se["x"], fit.t["x"], fit.p["x"], *fit.conf_int()["x"]]
    assert list(map(float, slope[1:])) == numbers


def test_save_writes_what_the_suffix_names(fit, tmp_path):
    fit.save(tmp_path / "fit.CSV")
    fit.save(tmp_path / "fit.json")
    assert (tmp_path / "fit.CSV").read_text("utf-8") == fit.to_csv() + "\n"
    assert json.loads((tmp_path / "fit.json").read_text())["n"] == 5


@pytest.mark.parametrize("name", ["fit.odt", "fit.png", "fit"])
def test_save_refuses_another_suffix(fit, name, tmp_path):
    with pytest.raises(pyreg.PyregError, match=r"End the name with .*\.csv"):
        fit.save(tmp_path / name)
    assert not list(tmp_path.iterdir())


def test_markdown_is_readable_on_a_windows_console(monkeypatch):
    console = io.TextIOWrapper(io.BytesIO(), encoding="cp1252")
    monkeypatch.setattr(sys, "stdout", console)
    assert main(["explain", "example:longley", "TOTEMP ~ GNP", "--format", "markdown"]) == 0
    printed = console.buffer.getvalue().decode("cp1252")
    assert "```" in printed and "sum " in printed
    assert not re.search(r"&#|\\u[0-9a-f]{4}", printed)


def test_saved_markdown_has_its_plots_in_files_beside_it(fit, tmp_path):
    report = pyreg.report(fit)
    report.save(tmp_path / "my (first) report.md")
    text = (tmp_path / "my (first) report.md").read_text("utf-8")
    links = re.findall(r"^!\[.*\]\(([^() ]+)\)$", text, re.MULTILINE)
    pictures = [(tmp_path / unquote(link)).read_text("utf-8").strip() for link in links]
    assert pictures == [plot.to_svg() for plot in report.plots.values()] != []


def test_latex_has_every_accented_latin_letter():
    assert "U+" not in render_latex([Paragraph(" ".join(LATIN_LETTERS)), Lines(LATIN_LETTERS)])


@pytest.mark.needs("pdflatex")
def test_accented_letters_compile(tmp_path):
    text = " ".join(LATIN_LETTERS)
    blocks = [Heading("Iași Wałęsa Phở"), Paragraph(text), Lines([text]), Table(["ș"], [[text]])]
    source = rf"\documentclass{{article}}\begin{{document}}{render_latex(blocks)}\end{{document}}"
    (tmp_path / "page.tex").write_text(source, encoding="ascii")
    command = ["pdflatex", "-draftmode", "-interaction=nonstopmode", "page.tex"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert run.returncode == 0, run.stdout
    assert "Missing character" not in (tmp_path / "page.log").read_text("latin-1")
