"""A column is read in one way: in every block, by every route, and in new rows."""

import csv
import io
import json
import math
from unittest import mock

import pytest
from hypothesis import given, settings, strategies as st

import pyreg
from pyreg.tables import csv_rows as blocks
from pyreg.tables.spelling import Spelling

from .small import file, printed, slope


def test_new_rows_have_the_fits_marks_for_missing():
    text = "y,x / 1,1 / 2,-999 / 4,3 / 8,9 / 3,3"
    linear = pyreg.ols("y ~ x", file(text), missing=[-999])
    curve = pyreg.nls("y ~ a*x", file(text), start={"a": 1}, missing=[-999])
    summed = pyreg.Accumulator("y ~ x", missing=[-999]).add(file(text)).fit()
    for fit in (linear, curve, summed):
        for new in (file(text), pyreg.read_csv(file(text)), {"x": [1, -999.0, 3, 9, 3]}):
            assert list(map(math.isnan, fit.predict(new))) == [False, True, False, False, False]


def test_new_rows_have_the_fits_form_of_numbers():
    fit = pyreg.ols("y ~ x", file("y;x / 1;1.200 / 2;950 / 4;3.100 / 8;9.000"), thousands=".")
    assert fit.predict(file("x / 1.200")) == fit.predict({"x": 1200})
    assert fit.predict({"x": "1.200"}) == pytest.approx([1.84], abs=0.005)
    assert fit.predict({"x": "1.5"}) == fit.predict({"x": 1.5})


def test_new_rows_have_the_fits_order_of_dates_and_its_codes():
    fit = pyreg.ols("y ~ month(d)", file("y,d / 1,13/01/2020 / 2,13/02/2020 / 3,13/03/2020"))
    assert fit.predict({"d": "01/05/2020"}) == [5]
    fit = pyreg.ols("y ~ land", file("y,land / 1,US / 2,NA / 3,US / 4,NA"))
    assert fit.predict({"land": "NA"}) == [3]


@pytest.mark.parametrize(
    ("text", "right"),
    [
        ("y,x / TRUE,5 / FALSE,1 / TRUE,4 / FALSE,3 / TRUE,2 / FALSE,2", 3 / 13),
        ("y x z / 1.0  2.0\t3 / 2.5  3.0\t1 / 2.9  5.0\t4 / 5.0  6.0\t2", 0.84),
        ('y,x / 1,"1,000.5" / 2,"2,000.5" / 4,"3,000.5"', 0.0015),
        ('y,x / 1.5,"1,000" / 2.5,"2,000" / 4.5,"3,000"', 0.0015),
        ('y,x / 1,"1,000,000" / 2,"2,000,000" / 4,"3,000,000"', 1.5e-6),
        ("y;x / 1;1'000 / 2;2'000 / 4;3'000", 0.0015),
        ("y\tx\troad name / 1\t0\tRoute 66 / 2\t1\tRoute 9 / 4\t2\tRoute 1", 1.5),
    ],
)
def test_forms_that_need_no_option(text, right):
    assert slope(text) == right
    assert slope(pyreg.read_csv(file(text))) == right
    assert slope({name: list(c) for name, c in pyreg.read_csv(file(text)).items()}) == right


def test_spaces_and_tabs_when_the_separator_is_named():
    assert slope("y x / 1.0  2.0 / 2.5\t3.0 / 2.9 \t5.0 / 5.0  6.0", sep="space") == 0.84


def test_true_is_a_label_among_other_words():
    assert len(pyreg.ols("y ~ x", file("y,x / 1,True / 2,False / 3,Maybe / 5,True")).coef) == 3


def test_a_lone_comma_in_quotes_has_two_readings():
    with pytest.raises(pyreg.DataError, match=r"decimal=.*thousands="):
        slope('y,x / 1,"1,000" / 2,"2,000" / 4,"3,000"')


def test_flags_are_named_as_the_cause():
    with pytest.raises(pyreg.DataError, match=r'"20 p" in line 3 .*flag') as refusal:
        slope("y,x / 1,10 / 2,20 p / 4,11 b / 5,30")
    assert "C(" not in str(refusal.value)


def test_the_order_of_dates_holds_in_a_block_that_does_not_show_it(monkeypatch):
    monkeypatch.setattr(blocks, "CHARACTERS_IN_A_BLOCK", 30)
    days = [(1, 1), (2, 2), (3, 4), (25, 6), (1, 7), (2, 9), (3, 10), (4, 11), (5, 12)]
    text = " / ".join(["y,d", *(f"{month},{day:02}/{month:02}/2020" for day, month in days)])
    assert slope(text, "y ~ month(d)") == 1


def test_missing_adds_to_the_usual_marks():
    text = "y,sex / 1,m / 2,f / 3,NA / 4,m / -999,f / 7,f / 9,NA"
    assert list(pyreg.ols("y ~ sex", file(text), missing=-999).coef) == ["Intercept", "sex[m]"]
    assert pyreg.ols("y ~ sex", file(text), missing=-999, not_missing="NA").n == 6
    assert pyreg.ols("y ~ sex", file(text), missing="").n == 7
    assert 'not_missing="NA"' in printed(pyreg.ols("y ~ sex", file(text)))


@pytest.mark.parametrize("labels", [(["NA", "NA"], ["US", "DE"]), (["NA", "US"], ["east", "US"])])
def test_chunks_that_guess_otherwise_than_the_whole_are_refused(labels):
    def fit(**options):
        chunks = ({"y": [1, 2, 4, 7], "g": g * 2} for g in labels)
        return sum(pyreg.Accumulator("y ~ g", **options).add(chunk) for chunk in chunks).fit()

    with pytest.raises(pyreg.DataError, match="not_missing="):
        fit()
    assert fit(not_missing="NA").n == 8 > fit(missing="NA").n


def test_what_was_learnt_of_the_columns_survives_json():
    text = "Title / y;g;d / 1,5;US;13/1/2020 / 2;NA;1/2/2020 / 4;US;1/4/2020 / 5;NA;1/9/2020"
    spelling = pyreg.ols("y ~ g + month(d)", file(text)).model.census.spelling
    assert vars(Spelling.from_json(json.loads(json.dumps(spelling.to_json())))) == vars(spelling)


# Eighths are the same number as a float and as a decimal, and look like thousands: 1.125.
eighths = st.integers(-20_000, 20_000).map(lambda k: k / 8)
random_rows = st.tuples(
    eighths,
    eighths | st.sampled_from([None, -999]),
    st.sampled_from(["US", "NA", "DE", None]),
    st.booleans(),
    st.integers(1, 12),
)
# These rows let the model be fitted, and show the decimal mark and the order of dates.
SETTLING = [(0.5, i * i + 0.5, ["US", "NA", "DE"][i % 3], i < 3, i % 5 + 1) for i in range(8)]
NAMES = ["y", "x", "land", "flag", "day"]


def as_csv(rows, separator, decimal, is_grouped):
    def number(value):
        text = "n/a" if value is None else format(value, "," if is_grouped else "")
        return text if decimal == "." else text.translate(str.maketrans(".,", ",."))

    text = io.StringIO()
    cells = [(number(y), number(x), g, str(flag).upper(), day) for y, x, g, flag, day in rows]
    csv.writer(text, delimiter=separator).writerows([NAMES, *cells])
    return text.getvalue()


@settings(max_examples=25, deadline=None)
@given(
    st.lists(random_rows, max_size=12),
    st.sampled_from([",.", ";,", ";.", "\t,"]),
    st.booleans(),
    st.integers(1, 200),
)
def test_one_table_in_every_form(more, marks, is_grouped, block):
    rows = [(*row[:4], f"{13 if row in SETTLING else 2}/{row[4]}/2020") for row in SETTLING + more]
    formula, options = "y ~ x + land + flag + month(day)", {"missing": -999, "totals": "keep"}
    columns = {name: list(values) for name, values in zip(NAMES, zip(*rows))}
    right = pyreg.ols(formula, columns, missing=-999)
    text = as_csv(rows[::-1], *marks, is_grouped)
    with mock.patch.object(blocks, "CHARACTERS_IN_A_BLOCK", block):
        table = pyreg.read_csv(io.StringIO(text), **options)
        fits = [pyreg.ols(formula, io.StringIO(text), **options), pyreg.ols(formula, table)]
    fits.append(pyreg.ols(formula, {name: list(values) for name, values in table.items()}))
    accumulator = pyreg.Accumulator(formula, missing=-999)
    for chunk in [rows[:8], *([row] for row in rows[8:])]:
        accumulator.add(io.StringIO(as_csv(chunk, *marks, is_grouped)))
    for fit in [*fits, accumulator.fit()]:
        assert (fit.n, fit.coef, fit.se) == (right.n, right.coef, right.se)


def test_workers_and_frames_read_as_one_process_does(monkeypatch):
    monkeypatch.setattr(blocks, "CHARACTERS_IN_A_BLOCK", 40)
    rows = [(1.125 * i, 1000 + i * i, "NA", True, "2/3/2020") for i in range(6)]
    rows += [(*row[:4], f"13/{row[4]}/2020") for row in SETTLING]
    formula, text = "y ~ x + land + flag + month(day)", as_csv(rows, ";", ",", True)
    right = pyreg.ols(formula, rows, names=NAMES).coef
    assert pyreg.ols(formula, io.StringIO(text), workers=2).coef == right
    frame = pytest.importorskip("pandas").DataFrame(rows, columns=NAMES)
    assert pyreg.ols(formula, frame).coef == right
