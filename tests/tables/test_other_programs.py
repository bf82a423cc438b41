"""Files from Excel, Stata and R, and typed columns, mean what they mean where they were made."""

import bz2
import csv
import decimal
import gzip
import io
import lzma
import pickle
import sqlite3
import warnings
import zipfile
from concurrent.futures import ThreadPoolExecutor
from datetime import date, datetime, timedelta
from pathlib import Path

import pytest

import pyreg

from .small import FIVE, file, printed, slope

SAVED = Path(__file__).parent / "saved"
SIX = [1, 3, 2, 7, 5, 9]
pytestmark = pytest.mark.filterwarnings("error::UserWarning")


def saved(name):
    pytest.importorskip({"xls": "xlrd", "xlsx": "openpyxl"}.get(name.split(".")[1], "rdata"))
    return SAVED / name


def terms(formula, data, **options):
    return list(pyreg.ols(formula, data, **options).coef)[1:]


def rewritten(change):
    """The saved workbook, with a change to the text of all its parts."""
    stream = io.BytesIO()
    with zipfile.ZipFile(saved("book.xlsx")) as old, zipfile.ZipFile(stream, "w") as new:
        for name in old.namelist():
            new.writestr(name, change(old.read(name)))
    return io.BytesIO(stream.getvalue())


@pytest.mark.parametrize("name", ["book.xls", "book.xlsx"])
def test_a_workbook_as_a_spreadsheet_saved_it(name):
    table = pyreg.read_csv(saved(name))
    assert (table["g"], table["y"], table["x"]) == (list("aaaabb"), SIX, [2, 5, 4.125, 8, 6, 7])
    assert (table["day"][0], table["flag"][:2]) == ("2024-02-01", [False, True])
    assert table["gap"] == [None, None, 2, 3, 4, 5]
    with pytest.raises(pyreg.DataError, match="Notes"):
        pyreg.read_csv(saved(name), sheet="notes")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (b"<calcPr ", b'<calcPr fullCalcOnLoad="1" ', "never calculated"),
        (b"</f><v>6</v>", b"</f><v/>", "never calculated, first in C6"),
        (
            b"schemas.openxmlformats.org/spreadsheetml",
            b"purl.oclc.org/ooxml/spreadsheetml",
            "Strict",
        ),
    ],
)
def test_a_workbook_that_cannot_be_trusted(old, new, message):
    with pytest.raises(pyreg.DataError, match=message):
        slope(rewritten(lambda text: text.replace(old, new)))


def test_an_empty_cell_far_to_the_right(tmp_path):
    openpyxl = pytest.importorskip("openpyxl")
    book = openpyxl.Workbook()
    for row in [("y", "x"), *((2 * x + x % 2, x) for x in range(700))]:
        book.active.append(row)
    book.active["XFD1"].font = openpyxl.styles.Font(bold=True)
    book.save(tmp_path / "wide.xlsx")
    assert pyreg.ols("y ~ x", tmp_path / "wide.xlsx").n == 700


@pytest.mark.parametrize("name", ["frame.rds", "bzip2.rda"])
def test_a_data_frame_of_r(name):
    table = pyreg.read_csv(saved(name))
    assert (table["x"], table["down"]) == ([2, 5, 4, 8, None, 11], [6, 5, 4, 3, 2, 1])
    assert table["flag"] == [True, False, None, True, False, True]
    assert table["land"] == ["Namibia", "NA", None, "Zürich", "n/a", "Namibia"]
    assert table["code"] == ["1", None, "3", "4", "5", "6"]
    assert (table["day"][0], table["day"][5]) == (date(1969, 12, 30), None)
    assert table["moment"][0].isoformat() == "2024-01-01T00:30:00+01:00"
    assert (table["scaled"], table["rownames"]) == ([0, 1, 0.5, 3, 2, 4], list("abcdef"))
    fit = pickle.loads(pickle.dumps(pyreg.ols("y ~ rating", saved(name))))
    assert fit.coef == {"Intercept": 5, "rating[N/A]": -3, "rating[high]": 0}
    with pytest.raises(pyreg.DataError, match="pair"):
        pyreg.ols("y ~ pair", saved(name))


def test_a_file_of_r_with_several_tables_or_none():
    with pytest.raises(pyreg.DataError, match=r"d and tibble.*sheet="):
        slope(saved("several.RData"))
    assert slope(saved("several.RData"), sheet="tibble") == 1.5
    with pytest.raises(pyreg.DataError, match="repeated"):
        slope(saved("several.RData"), "y ~ z", sheet="tibble")
    with pytest.raises(pyreg.DataError, match=r"as\.data\.frame"):
        slope(saved("series.rds"))


@pytest.mark.parametrize("name", ["book.xls", "frame.rds", "bzip2.rda", "several.RData"])
def test_a_file_that_is_cut_short(name):
    content = saved(name).read_bytes()
    for whole in [content, gzip.decompress(content)] if name == "frame.rds" else [content]:
        for share in (0.1, 0.5, 0.7):
            with pytest.raises(pyreg.DataError, match="cut short"):
                pyreg.read_csv(io.BytesIO(whole[: int(share * len(whole))]))


def test_a_loop_among_the_sectors_of_a_workbook():
    content = saved("book.xls").read_bytes()
    links = b"".join(sector.to_bytes(4, "little") for sector in (1, 2, 3, 4))
    with pytest.raises(pyreg.DataError, match="damaged"):
        slope(io.BytesIO(content.replace(links, links[:-4] + bytes(4))))


def test_a_file_that_unpacks_hugely(monkeypatch):
    monkeypatch.setattr("pyreg.tables.other_formats.MOST_BYTES_UNPACKED", 100_000)
    for compress in (bz2.compress, lzma.compress):
        assert slope(io.BytesIO(compress(file(FIVE).read().encode()))) == 7 / 15
        with pytest.raises(pyreg.DataError, match="unpacks to more"):
            slope(io.BytesIO(compress(b"RDX3\n" + bytes(1_000_000))))
    with pytest.raises(pyreg.DataError, match="unpacks to more"):
        slope(saved("huge.rds"))


def stata(folder, columns, **options):
    frame = pytest.importorskip("pandas").DataFrame(columns)
    frame.to_stata(folder / "a.dta", write_index=False, version=118, **options)
    return folder / "a.dta"


def test_statas_weeks_and_years(tmp_path):
    starts = [(2020, 49), (2020, 50), (2020, 51), (2021, 0), (2021, 1), (2021, 2)]
    weeks = [datetime(year, 1, 1) + timedelta(weeks=earlier) for year, earlier in starts]
    columns = {"y": SIX, "w": weeks, "t": [datetime(year, 1, 1) for year in range(1998, 2004)]}
    path = stata(tmp_path, columns, convert_dates={"w": "tw", "t": "ty"})
    as_text = {"y": SIX, "w": [f"{year}w{earlier + 1}" for year, earlier in starts]}
    for data in (path, as_text):
        assert slope(data, "y ~ lag(y)", time="w") == slope({"y": SIX}, "y ~ lag(y)")
        assert pyreg.ols("y ~ 1", data, where="w >= '2020w52'").n == 4
    assert pyreg.ols("y ~ t", path, where="t > 2000").n == 3


def test_statas_value_labels(tmp_path):
    labels = {"race": {1: "white", 3: "black"}, "same": {1: "a", 2: "a"}, "t": {1: "first"}}
    columns = {"y": SIX, "race": [1, 2, 3] * 2, "same": [1, 2] * 3, "t": range(1, 7)}
    path = stata(tmp_path, columns, value_labels=labels)
    for data in (path, pyreg.read_csv(path)):
        fit = pyreg.ols("y ~ C(race)", data)
        assert fit.coef == {"Intercept": 4, "C(race)[2]": 0, "C(race)[black]": 1.5}
        assert fit.predict({"race": 3}) == fit.predict({"race": "black"})
        for where in ("race == 'black'", "race == 3", "race == '3'"):
            assert pyreg.ols("y ~ 1", data, where=where).coef["Intercept"] == 5.5
    for base in ("3", "'black'"):
        assert slope(path, f"y ~ C(race, base={base})") == -1.5
    assert slope(path, "y ~ race") == 0.75
    assert "C(race)" in printed(pyreg.ols("y ~ race", path))
    assert terms("y ~ C(same)", path) == ["C(same)[2: a]"]
    assert pyreg.ols("y ~ lag(y)", path, time="t").n == 5


@pytest.mark.parametrize("kind", ["float32", "float16"])
def test_short_floats(kind):
    np = pytest.importorskip("numpy")
    x = np.array([1.1, 3.3] * 3, kind)
    assert terms("y ~ C(x)", {"y": SIX, "x": x}) == ["C(x)[3.3]"]
    assert slope({"y": SIX, "x": x}, "y ~ C(x, base=3.3)") == -11 / 3
    a, b, y = np.random.default_rng(1).normal(size=(3, 40)).astype(kind)
    assert terms("y ~ a + b", {"y": y, "a": a, "b": b}) == ["a", "b"]
    with pytest.raises(pyreg.CollinearityError):
        terms("y ~ a + b + c", {"y": y, "a": a, "b": b, "c": a + b})


def test_declared_levels():
    pd, pl, pa = map(pytest.importorskip, ("pandas", "polars", "pyarrow"))
    levels = ["low", "N/A", "high"]
    x = pd.Categorical(levels[::-1] * 2, levels)
    for column in (x, pa.array(x), pl.Series(list(x), dtype=pl.Enum(levels))):
        assert terms("y ~ x", {"y": SIX, "x": column}) == ["x[N/A]", "x[high]"]
        assert terms("y ~ x", {"y": SIX, "x": column}, missing="N/A") == ["x[high]"]


def test_a_named_index_is_a_column():
    pd = pytest.importorskip("pandas")
    frame = pd.DataFrame({"y": SIX, "year": [1990, 1991, 1992, 1994, 1995, 1996], "x": SIX[::-1]})
    assert pyreg.ols("y ~ lag(y)", frame.set_index("year"), time="year").n == 4
    assert terms("y ~ .", frame.set_index("year")) == ["x"]


def test_mappings_are_checked_as_other_rows_are():
    long, short = (f"y,x / 1,950 / {row} / 4,400 / 7,900" for row in ("2,1,200", "2"))
    for rows in (list(csv.DictReader(file(long))), *map(csv.DictReader, map(file, (long, short)))):
        with pytest.raises(pyreg.DataError, match="Row 2"):
            slope(rows)
    assert slope(csv.DictReader(file(FIVE))) == 7 / 15
    database = sqlite3.connect(":memory:")
    database.row_factory = lambda cursor, row: dict(zip((c[0] for c in cursor.description), row))
    for rows in (database.execute("select 1 y, 2 x, 3 x"), csv.DictReader(file("y,x,x / 1,2,3"))):
        with pytest.raises(pyreg.DataError, match="repeated"):
            slope(rows)
    database.close()
    with pytest.raises(pyreg.PyregError, match="names="):
        slope(csv.DictReader(file(FIVE)), names="c,x,y")


def test_the_host_program_is_left_alone():
    path = saved("book.xlsx")
    pyreg.read_csv(path)  # a library may add filters of its own when it is imported
    before = list(warnings.filters)
    with ThreadPoolExecutor(4) as threads:
        assert all(table["y"] == SIX for table in threads.map(pyreg.read_csv, [path] * 12))
    assert warnings.filters == before


def test_the_hosts_decimal_context_changes_nothing():
    text = "c,y,x / A,1.0000001,2 / B,3,5 / C,2,4 / U,7,8 / Z,5,1 / Total,18.0000001,20"
    usual = str(pyreg.ols("y ~ x", file(text)))
    with decimal.localcontext(decimal.Context(2, traps=[decimal.Inexact, decimal.FloatOperation])):
        assert str(pyreg.ols("y ~ x", file(text))) == usual


def series(times, header="t,y"):
    return file(" / ".join([header, *(f"{t},{y}" for t, y in zip(times.split(), SIX))]))


@pytest.mark.parametrize(
    "times",
    [
        "1958-III 1958-IV 1959-I 1959-II 1959-III 1959-IV",
        "1961:11 1961:12 1962:01 1962:02 1962:03 1962:04",
        "1961:3 1961:4 1962:1 1962:2 1962:3 1962:4",
        "1956.75 1957 1957.25 1957.5 1957.75 1958",
    ],
)
def test_a_date_as_the_file_spells_it(times):
    assert pyreg.ols("y ~ lag(y)", series(times), time="t").n == 5
    for sign, n in ((">=", 4), ("<=", 3), ("!=", 5)):
        assert pyreg.ols("y ~ 1", series(times), where=f"t {sign} '{times.split()[2]}'").n == n


def test_dates_under_a_blank_header():
    times = "2024-06 2024-05 2024-04 2024-03 2024-02 2024-01"
    fit = pyreg.ols("y ~ lag(y)", series(times, ",y"), time="rownames")
    assert fit.coef == pyreg.ols("y ~ lag(y)", {"y": SIX[::-1]}).coef
    for name in ("", "date"):
        with pytest.raises(pyreg.DataError, match="rownames"):
            pyreg.ols("y ~ lag(y)", series(times, ",y"), time=name)


@pytest.mark.parametrize(
    ("name", "content", "word"),
    [
        ("a.gdt", gzip.compress(b"<?xml?>"), "gretl"),
        ("a", b'<?xml version="1.0"?>\n<!DOCTYPE gretldata SYSTEM "gretldata.dtd">', "gretl"),
        ("a", b"$FL2@(#) SPSS DATA FILE", "SPSS"),
        ("a.sas7bdat", bytes(40), "SAS"),
        ("a.xls", b"<html><table>", "web page"),
        ("a", b'[{"y": 1, "x": 2}]', "JSON"),
    ],
    ids=range(6),
)
def test_another_format_is_named(name, content, word, tmp_path):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(pyreg.DataError, match=f"{word}.*CSV"):
        slope(tmp_path / name)


def test_an_open_gzip_stream_that_is_cut_short():
    packed = gzip.compress(file(FIVE).read().encode())
    with gzip.open(io.BytesIO(packed[:-12])) as cut, pytest.raises(pyreg.DataError, match="ended"):
        slope(cut)


def test_a_period_with_a_colon_needs_no_quotes_in_a_condition():
    months = [f"{1961 + i // 12}:{i % 12 + 1:02}" for i in range(30)]
    data = {"t": months, "x": range(30), "y": [i * i % 7 for i in range(30)]}
    assert pyreg.ols("y ~ x", data, where="t >= 1962:01").n == 18
