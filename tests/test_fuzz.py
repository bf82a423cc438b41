"""Any formula and any file give a result that prints, or a PyregError."""

import csv
import io
from fractions import Fraction
from statistics import linear_regression
from unittest import mock

import pytest
from hypothesis import assume, example, given, settings, strategies as st

import pyreg
from pyreg.tables import csv_rows as blocks
from pyreg.tables.cells import RawColumn, Style, value_of
from pyreg.tables.numbers import scan

DATA = {
    "y": [3, 1, 4, 1, 5, 9, 2, 6, 5],
    "x": [0.5, -7, 1, 8, None, 0, 1, 8, 3],
    "p": ["1e300", "1e-300", 3, 4, 5, 6, 7, 8, 9],
    "g": ["a", "b", "c"] * 3,
    "d": [f"2024-0{month}-01" for month in range(1, 10)],
}
ATOMS = [*DATA, ".", "0", "1", "2", "0.5", "99", "1e300", "1e-399", '"a"', "`x`", "pi", "trend()"]
SIGNS = ["+", "-", "*", ":", "/", "^", "**", "==", "<", ","]
CALLS = ["", "-", "I", "C", "log", "exp", "sqrt", "abs", "sin", "lag", "diff", "month"]
expressions = st.recursive(
    st.sampled_from(ATOMS),
    lambda inner: (
        st.builds("{} {} {}".format, inner, st.sampled_from(SIGNS), inner)
        | st.builds("{}({})".format, st.sampled_from(CALLS), inner)
    ),
    max_leaves=6,
)
soup = st.lists(st.sampled_from([*ATOMS, *SIGNS, *CALLS, *"()~`'= "])).map("".join)
formulas = st.builds("{} ~ {}".format, st.just("y") | expressions, expressions | soup) | st.text()

CELLS = [*"12357", "2.5", "-1,5", "1.234", "1e5", "1e400", "", "NA", "US", "Total", "a", "y", "x"]
CELLS += ['"', '""', '"a\nb"', " ", "\0", "\r", "\ufeff", "٣", "²", "sep=", "Note: x", "inf"]
cells = st.sampled_from("0123456789") | st.sampled_from(CELLS)
rows = st.lists(cells, min_size=2, max_size=2) | st.lists(cells, max_size=4)
tables = st.builds(
    lambda sep, body: "\n".join(map(sep.join, [["y", "x"], *body])),
    st.sampled_from(",;\t"),
    st.lists(rows, max_size=9),
)


# One case of each kind must be answered, or refusing everything would pass.
SOUND_FORMULA, SOUND_FILE, SOUND_CELLS = "y ~ x + g", "y,x\n1,2\n3,5\n2,7", ["1.5", "", "-2e3"]


def outcome(work):
    try:
        result = work()
        assert str(result)
    except pyreg.PyregError as problem:
        assert 0 < len(str(problem)) < 1000
        return None
    return result


@settings(max_examples=200)
@given(formulas)
@example(SOUND_FORMULA)
def test_any_formula(formula):
    fit = outcome(lambda: pyreg.ols(formula, DATA))
    if fit or formula == SOUND_FORMULA:
        assert 0 < fit.n <= 9


SOUND_TERMS = {"x": 1, "x^2": 1, "log(x + 8)": 1, "g": 2, "I(x > 2)": 1}  # and their columns


@given(st.lists(st.sampled_from(list(SOUND_TERMS)), min_size=1, max_size=2, unique=True))
def test_any_sound_formula_is_fitted(terms):
    fit = pyreg.ols(f"y ~ {' + '.join(terms)}", DATA)
    assert len(fit.coef) == 1 + sum(SOUND_TERMS[term] for term in terms)
    assert fit.n == (9 if terms == ["g"] else 8)


@given(st.lists(st.integers(-999, 999), min_size=3, max_size=9), st.sampled_from(",;\t"))
def test_any_sound_file_is_fitted(y, sep):
    text = "\n".join([f"y{sep}x", *(f"{value}{sep}{x}" for x, value in enumerate(y))])
    assume(len(set(y)) > 1)
    fit = pyreg.ols("y ~ x", io.BytesIO(text.encode()))
    assert fit.coef["x"] == pytest.approx(linear_regression(range(len(y)), y).slope, abs=1e-9)


@settings(max_examples=200)
@given(tables | st.text(), st.integers(1, 20))
@example(SOUND_FILE, 5)
def test_any_file_gives_one_answer_however_it_is_read(text, block):
    def file():
        return io.BytesIO(text.encode())

    fits = [outcome(lambda: pyreg.ols("y ~ x", pyreg.read_csv(file())))]
    outcome(lambda: pyreg.read_csv(file()))
    outcome(lambda: pyreg.describe(file()))
    with mock.patch.object(blocks, "CHARACTERS_IN_A_BLOCK", block):
        fits.append(outcome(lambda: pyreg.ols("y ~ x", file())))
    whole, pieces = (fit and dict(fit.coef) for fit in fits)
    assert whole == pieces
    assert whole or text != SOUND_FILE


@given(st.lists(st.text('a ,"\n'), min_size=1, max_size=6), st.integers(1, 20))
def test_what_the_csv_module_writes_is_read_back(words, block):
    text = io.StringIO()
    csv.writer(text).writerows([("n", "word"), *enumerate(words)])
    with mock.patch.object(blocks, "CHARACTERS_IN_A_BLOCK", block):
        data = pyreg.read_csv(io.StringIO(text.getvalue()))
    assert data["word"] == [word.strip() or None for word in words]


numerals = st.from_regex(r"-?[0-9]{0,9}\.?[0-9]{0,7}(e-?[0-9]{1,2})?", fullmatch=True)


@given(st.lists(numerals | st.text("019.,-+eE _", max_size=6)), st.sampled_from(".,"))
@example(SOUND_CELLS, ".")
def test_a_column_read_in_bulk_holds_what_each_cell_spells(texts, decimal):
    style = Style(decimal=decimal)
    found = outcome(lambda: scan(RawColumn.of("x", texts, style)))
    if found or (texts, decimal) == (SOUND_CELLS, "."):
        right = [value_of(text, style) for text in texts]
        assert list(found.values) == [value or Fraction(0) for value in right]
        assert sorted(found.missing + found.words) == [i for i, v in enumerate(right) if v is None]
