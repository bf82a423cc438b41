"""Typed values are taken by their type, from every usual source, and unknown types are refused."""

import enum
import gzip
import io
import sqlite3
import sys
import zipfile
from datetime import date, timedelta
from decimal import Decimal

import pytest

import pyreg
from pyreg.matrix import Matrix
from pyreg.simple import simple_regression

from .small import FIVE, file, printed, slope

X, Y = [0, 1, 2], [1, 2, 4]
RATINGS, ORDER = ["high", "low", "mid", "low", "mid", "high"], ["low", "mid", "high"]
SIX = [1, 2, 4, 8, 9, 3]


def terms(x):
    return list(pyreg.ols("y ~ x", {"y": SIX, "x": x}).coef)[1:]


def test_numpy_integers_do_not_overflow_in_the_core():
    np = pytest.importorskip("numpy")
    x, y = np.array(X) * 3_000_000_000, np.array(Y) * 3_000_000_000
    assert simple_regression(x, y).slope == simple_regression(list(x), list(y)).slope == 1.5
    assert Matrix([x]) @ y == (90 * 10**18,)


def test_nulls_are_missing():
    null = type("JsNull", (), {})()  # JavaScript's, as Pyodide gives it
    assert terms(["a", "b", null, "a", "b", "a"]) == ["x[b]"]
    labels = pytest.importorskip("pyarrow").array(["a", "b", None, "a", "b", "a"])
    assert terms(labels) == terms(list(labels)) == terms(labels.dictionary_encode()) == ["x[b]"]


def test_options_for_text_leave_typed_numbers_alone():
    table = pyreg.read_csv(file("y,x / 1,1.125 / 2,2.125 / 4,3.125"))
    decimals = [Decimal("1.125"), Decimal("2.125"), Decimal("3.125")]
    for x in (decimals, table["x"], list(table["x"]), [1.125, 2.125, 3.125]):
        assert slope({"y": Y, "x": x}, thousands=".") == 1.5


def test_a_code_for_missing_in_single_precision():
    np, pd, pa = map(pytest.importorskip, ("numpy", "pandas", "pyarrow"))
    x = np.float32([*X, -99.9])
    for column in (x, list(x), pa.array(x), pd.Series(x).astype("float[pyarrow]")):
        assert slope({"y": [*Y, 9], "x": column}, missing=[-99.9]) == 1.5


def test_dictionary_encoded_integers_are_categories():
    pd, pa = map(pytest.importorskip, ("pandas", "pyarrow"))
    codes = pa.array([1, 2, 3, 1, 2, 3]).dictionary_encode()
    assert (
        terms(codes) == terms(pd.Series(pd.arrays.ArrowExtensionArray(codes))) == ["x[2]", "x[3]"]
    )


def test_a_fiscal_quarter_starts_where_pandas_says():
    pd = pytest.importorskip("pandas")
    data = {"y": [199904, 199907, 199910, 200001]}
    data["q"] = pd.period_range("2000Q1", periods=4, freq="Q-MAR")
    assert list(pyreg.ols("y ~ year(q) + month(q)", data).coef.values()) == [0, 100, 1]


def test_durations_and_unknown_types_are_refused():
    np = pytest.importorskip("numpy")
    for durations in ([timedelta(days) for days in SIX], np.array(SIX, "timedelta64[ns]")):
        with pytest.raises(pyreg.DataError, match=r"row 1.*duration"):
            terms(durations)
    with pytest.raises(pyreg.DataError, match="not a object"):
        terms([object()] * 6)


def test_a_declared_order_of_categories():
    Rating = enum.Enum("Rating", ORDER)
    assert terms([Rating[name] for name in RATINGS]) == ["x[mid]", "x[high]"]
    pd, pl, pa = map(pytest.importorskip, ("pandas", "polars", "pyarrow"))
    declared = pd.Categorical(RATINGS, ORDER, ordered=True)
    for x in (declared, pd.Series(declared), pl.Series(RATINGS, dtype=pl.Enum(ORDER))):
        assert terms(x) == terms(pa.array(declared)) == ["x[mid]", "x[high]"]
    assert terms(pd.cut([1, 7, 20, 2, 8, 30], [0, 5, 10, 50])) == ["x[(5, 10]]", "x[(10, 50]]"]
    data = {"y": SIX, "x": declared}
    assert list(pyreg.describe(data).counts["x"]) == list(pyreg.describe(data, by="x")) == ORDER


def test_series_with_different_indexes_are_refused():
    pd = pytest.importorskip("pandas")
    y, x = pd.Series([1, 2, 3, 5], list("abcd")), pd.Series([4, 3, 2, 1], list("dcba"))
    for pair in (pyreg.correlation, simple_regression, lambda x, y: slope({"x": x, "y": y})):
        with pytest.raises(pyreg.DataError, match="indexes"):
            pair(x, y)
    assert slope(pd.DataFrame({"x": x, "y": y})) == 1.3


def test_a_whole_frame_is_no_column():
    frame = pytest.importorskip("pandas").DataFrame([[5, 6], [7, 8]])
    with pytest.raises(pyreg.DataError, match="one of its columns"):
        pyreg.mean(frame)


def test_a_stream_of_text_is_not_decoded_again():
    stream = io.TextIOWrapper(io.BytesIO("town,y\nZürich,1\n".encode("cp1252")), "cp1252")
    assert pyreg.read_csv(stream, encoding="cp1252")["town"] == ["Zürich"]


def test_frames_and_their_rows():
    pd, pa = map(pytest.importorskip, ("pandas", "pyarrow"))
    frame, table = pd.DataFrame({"x": X, "y": Y}), pa.table({"x": X, "y": Y})
    for data in (table, table.to_batches()[0], table.to_reader(), frame.iterrows()):
        assert slope(data) == 1.5
    assert pyreg.describe(frame.iterrows())["y"].max == pyreg.describe(table)["y"].max == 4
    fit = pyreg.ols("y ~ x", frame)
    assert fit.predict(frame.iloc[0]) == fit.predict({"x": 0})


def test_cursors():
    class FetchingCursor:
        description = (("x",), ("y",))

        def fetchall(self):
            return list(zip(X, Y))

    assert slope(FetchingCursor()) == 1.5
    database = sqlite3.connect(":memory:")
    cursor = database.execute("select 0, 1 union select 1, 2 union select 2, 4")
    accumulator = pyreg.Accumulator("y ~ x", names="x,y")
    while chunk := cursor.fetchmany(2):
        accumulator.add(chunk)
    database.close()
    assert accumulator.fit().coef["x"] == 1.5


@pytest.mark.parametrize("order", [1, -1])
def test_a_chunk_of_mappings_that_lacks_a_key(order):
    accumulator = pyreg.Accumulator("y ~ x")
    for chunk in [[{"y": 9}], [{"x": x, "y": y} for x, y in zip(X, Y)]][::order]:
        accumulator.add(chunk)
    assert (accumulator.fit().coef["x"], accumulator.fit().n) == (1.5, 3)


def workbook(**sheets):
    book = pytest.importorskip("openpyxl").Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    saved = io.BytesIO()
    book.save(saved)
    return io.BytesIO(saved.getvalue())


TABLE = [["c", "y", "x"], *zip("ABCUZ", [1, 3, 2, 7, 5], [2, 5, 4, 8, 1])]


def test_a_sheet_is_treated_as_a_csv_file_is():
    rows = [["Survey"], [], *TABLE, ["Total", 18, 20], [], ["From the office"]]
    fit = pyreg.ols("y ~ x", workbook(Notes=[["Read me"]], Data=[[None, *row] for row in rows]))
    assert fit.coef["x"] == 7 / 15
    said = 'every sheet but "Data", line 1 (above the header), line 9 (a total) and line 11 (below'
    assert said in printed(fit)


def test_a_choice_of_sheets():
    sheets = {"Old": TABLE[:4], "New": TABLE}
    with pytest.raises(pyreg.DataError, match=r"Old and New.*sheet="):
        slope(workbook(**sheets))
    with pytest.raises(pyreg.DataError, match='Did you mean "New"'):
        slope(workbook(**sheets), sheet="new")
    assert slope(workbook(**sheets), sheet="New") == 7 / 15


@pytest.mark.parametrize("options", [{}, {"thousands": "."}, {"thousands": ","}])
def test_the_cells_of_a_sheet_keep_their_types(options):
    rows = [["x", "flag", "day"], [1.125, True, date(2024, 2, 1)], [2.5e-7, False, None]]
    assert pyreg.read_csv(workbook(Data=rows), **options) == {
        "x": [1.125, 2.5e-7],
        "flag": [True, False],
        "day": ["2024-02-01", None],
    }


@pytest.mark.parametrize("version", [114, 118])
def test_a_stata_file(version, tmp_path):
    frame = pytest.importorskip("pandas").DataFrame({"x": [*X, None], "y": [*Y, 9]})
    path = tmp_path / "data.dta"
    frame.to_stata(path, version=version, write_index=False, value_labels={"y": {1: "one"}})
    assert slope(path) == 1.5
    assert pyreg.read_csv(path)["x"] == [*X, None]


@pytest.mark.parametrize("library", ["openpyxl", "pandas"])
def test_without_an_extra_the_message_says_what_to_install(library, monkeypatch):
    data = workbook(Data=TABLE) if library == "openpyxl" else io.BytesIO(b"<stata_dta>")
    monkeypatch.setitem(sys.modules, library, None)
    with pytest.raises(pyreg.DataError, match=f"pip install {library}"):
        slope(data)


def test_a_damaged_archive():
    packed = gzip.compress(file(FIVE).read().encode())
    assert slope(io.BytesIO(packed)) == 7 / 15
    with pytest.raises(pyreg.DataError, match="cut short"):
        slope(io.BytesIO(packed[:-12]))


def test_an_archive_that_unpacks_past_the_limit(monkeypatch):
    monkeypatch.setattr("pyreg.tables.other_formats.MOST_BYTES_UNPACKED", 100_000)
    text, book = b"y,x\n" + b"1,1\n" * 2_000_000, io.BytesIO()
    with zipfile.ZipFile(book, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/worksheets/sheet1.xml", text)
    for packed in (gzip.compress(text), book.getvalue()):
        with pytest.raises(pyreg.DataError, match="unpacks to more than"):
            slope(io.BytesIO(packed))
