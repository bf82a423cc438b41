"""Files as people save them: the clean file's result, or a refusal whose advice gives it."""

import copy
import gc
import gzip
import io
import os
import pickle
import subprocess
import sys
import tempfile
import tracemalloc
import zipfile
from pathlib import Path

import pytest

import pyreg
from pyreg.tables import csv_rows as blocks, text_file
from pyreg.tables.reading import open_data

FORMULA = "wage ~ educ + région"
HEADER = "name,wage,educ,région\n"
BODY = """\
Ann,1200.5,12,north
Bob,950.25,10,south
Cy,1800,16,north
Di,1100.75,11,south
Ed,2100.5,18,north
Flo,1320,13,south
Gus,990.5,9,north
"""
CLEAN = HEADER + BODY
SEMICOLONS = CLEAN.replace(",", ";")
TOTALS = "9462.5,89,\n"


def each_line(text, change):
    return "".join(change(line) + "\n" for line in text.splitlines())


def after_bob(lines):
    return CLEAN.replace("Cy,", lines + "Cy,")


@pytest.fixture(params=[1, 50, 1 << 18], ids="blocks of {}".format)
def saved(request, tmp_path, monkeypatch):
    monkeypatch.setattr(blocks, "CHARACTERS_IN_A_BLOCK", request.param)

    def saved(content):
        path = tmp_path / "data.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return saved


def pickled(value):
    return pickle.loads(pickle.dumps(value))


def numbers(fit):
    return list(fit.coef.values()), list(fit.se.values()), fit.n


def routes(path, formula=FORMULA, **options):
    return [
        lambda: pyreg.ols(formula, path, **options),
        lambda: pyreg.ols(formula, pyreg.read_csv(path, **options)),
    ]


ROWS = [dict(zip(HEADER.strip().split(","), line.split(","))) for line in BODY.splitlines()]
RIGHT = numbers(pyreg.ols(FORMULA, ROWS))

SAME = {
    "semicolons": SEMICOLONS,
    "bars": CLEAN.replace(",", "|"),
    "columns aligned by spaces": each_line(CLEAN, lambda line: f" {line.replace(',', '   ')} "),
    "thousands": CLEAN.replace("1800", '"1,800"'),
    "points for thousands": SEMICOLONS.replace(".", ",").replace("1800", "1.800"),
    "spaces for thousands": CLEAN.replace("1800", "1\u202f800"),
    "full-width digits": CLEAN.replace("1800", "１８００"),
    "a trailing separator on one row": "name,région,wage,educ\n"
    + "".join("{name},{région},{wage},{educ}\n".format(**row) for row in ROWS).replace("16", "16,"),
    "gzip": gzip.compress(CLEAN.encode()),
    "tabs": CLEAN.replace(",", "\t"),
    "decimal commas": SEMICOLONS.replace(".", ","),
    "decimal commas and tabs": CLEAN.replace(",", "\t").replace(".", ","),
    "byte order mark": "\ufeff" + each_line(CLEAN, lambda line: line.partition(",")[2]),
    "windows line ends": CLEAN.replace("\n", "\r\n"),
    "old mac line ends": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN.strip(),
    "quotes": each_line(CLEAN, lambda line: '"' + line.replace(",", '","') + '"'),
    "a quoted line break": CLEAN.replace("Bob", '"Bob\n""B"", jr.\n"'),
    "an inch sign": CLEAN.replace("Bob", 'Bob 5"').replace("Ed", '"Ed\nE"'),
    "spaces": CLEAN.replace(",", " , "),
    "letter case": HEADER.upper() + BODY,
    "empty rows": "\n" + after_bob("\n \n") + "\n\n",
    "bare separators": ",,,\n" + after_bob(",,,\n , ,,\n") + ",,,\n",
    "trailing separators": each_line(CLEAN, lambda line: line + ","),
    "trailing separators on rows": HEADER + each_line(BODY, lambda line: line + ","),
    "an index": "," + HEADER + "".join(f"{i},{r}\n" for i, r in enumerate(BODY.splitlines())),
    "exponents": CLEAN.replace("1200.5", "1.2005E+03").replace("1800", "18e2"),
    "decomposed accents": CLEAN.replace("é", "e\u0301"),
    "a sep= line": "sep=|\n" + CLEAN.replace(",", "|"),
    "trouble in an unused column": CLEAN.replace("Ann", "1e999999999").replace("Cy", "$5"),
    "a repeated unused name": each_line(CLEAN, lambda line: line.split(",")[0] + "," + line),
    "a firm called Total SA": CLEAN.replace("Di", "Total SA"),
    "semicolons within cells": HEADER + each_line(BODY, lambda line: "a;b " + line),
    **{
        f"missing as {mark!r}": after_bob(f"Al,{mark},12,north\n")
        for mark in ("", "NA", "NaN", "n/a", ".", "#N/A")
    },
}


@pytest.mark.parametrize("form", SAME)
def test_the_same_result(form, saved):
    for route in routes(saved(SAME[form])):
        assert numbers(route()) == RIGHT


# The file, what the printout says of it, and the options that once had to be given.
UNTIDY = {
    "a title": ("Wages, 2020\n\n" + CLEAN, "line 1 (above the header)", {"skip": 2}),
    "a padded title": ("Wages;;;\nBLS;2020;;\n" + SEMICOLONS, "lines 1 to 2", {"skip": 2}),
    "comments": ("# a, b, c, d\n" * 70 + CLEAN, "lines 1 to 70", {"skip": 70}),
    "names of groups": ("Who,Figures,,Where\n" + CLEAN, "line 1 (above", {"skip": 1}),
    "a code fence": ("```csv\n" + CLEAN + "```\n", "line 10 (below", {"skip": 1, "footer": 1}),
    "units": (HEADER + ",USD,years,\n" + BODY, "line 2 (units)", {"units": 1}),
    "a total": (CLEAN + "Total," + TOTALS, "line 9 (a total)", {"totals": "drop"}),
    "notes": (CLEAN + "\nSource: BLS, 2020\nAll rights\n", "10 to 11 (below", {"footer": 2}),
    "a padded note": (CLEAN + "Source: BLS,,,\n", "line 9 (below the table)", {"footer": 1}),
    "totals and notes": (CLEAN + "Total," + TOTALS + "In USD\n", "10 (below", {"footer": 2}),
    "a comment among the rows": (after_bob("# checked, twice\n"), "line 4 (a comment)", {}),
    "a repeated header": (after_bob("\ufeff" + HEADER), "line 4 (the header again)", {}),
}


@pytest.mark.parametrize("form", UNTIDY)
def test_an_untidy_file_is_read(form, saved):
    content, note, options = UNTIDY[form]
    path = saved(content)
    for route in [*routes(path), *routes(path, **options)]:
        assert numbers(route()) == RIGHT
    for result in [*(route() for route in routes(path)), pyreg.describe(path)]:
        assert note in " ".join(str(result).split())


# The file, what the refusal says, and the options that it advises.
SETTLED = {
    "no header": (BODY, "Line 1 .*no header.*names=", {"names": HEADER.strip()}),
    "unlabelled totals": (CLEAN + "," + TOTALS, "Line 9 .*sum of", {"totals": "drop"}),
    "totals in Polish": (CLEAN + "Razem," + TOTALS, "Line 9 .*sum of", {"totals": "drop"}),
    "totals on top": (HEADER + "World," + TOTALS + BODY, "Line 2 .*totals", {"totals": "drop"}),
    "a real Total": (CLEAN.replace("Gus", "Total"), 'totals="keep"', {"totals": "keep"}),
    "a total that is off": (CLEAN + "Total,9999,99,\n", "Line 9 .*not the sum", {"totals": "drop"}),
    "a subtotal": (after_bob("Subtotal,2150.75,22,north\n"), "Line 4 .*totals", {"totals": "drop"}),
    "averages": (CLEAN + "Average,1351.79,12.71,north\n", "Line 9 .*mean", {"totals": "drop"}),
    "statistics": (CLEAN + "Mean,1351.8,12.71,\nSD,446,3,\n", "Line 9 .*mean", {"footer": 2}),
    "a second table": (CLEAN + "\nIn 1990\n" + CLEAN, "Line 10 .*footer=9", {"footer": 9}),
    "a short row": (after_bob("Al,3\n"), "Line 4 .*short.*ragged=", {"ragged": "pad"}),
    "a long row": (after_bob("Al,1,300,9,north\n"), "Line 4 .*long.*ragged=", {"ragged": "drop"}),
    "an unclosed quote": (CLEAN.replace("Bob", '"Bob'), "Line 3 .*unclosed", {"quotes": "literal"}),
    "a quote closed by a later one": (
        CLEAN.replace("Bob", '"Bob').replace("Ed", 'Ed"'),
        "Line 3 .*unclosed",
        {"quotes": "literal"},
    ),
    "a cell that looks like rows": (
        CLEAN.replace("Bob", '"Bob,1,2,3\n1,2,3,4"'),
        'quotes="trust"',
        {"quotes": "trust"},
    ),
    "a stray word": (after_bob("Al,?,9,north\n"), r'"\?" in line 4 .*missing=', {"missing": "?"}),
    "cp1252": (CLEAN.encode("cp1252"), "Line 1 .*encoding=", {"encoding": "cp1252"}),
    "utf-16": (CLEAN.encode("utf-16"), 'encoding="utf-16"', {"encoding": "utf-16"}),
    "bare utf-16": (CLEAN.encode("utf-16-be"), 'encoding="utf-16"', {"encoding": "utf-16-be"}),
}


@pytest.mark.parametrize("form", SETTLED)
def test_a_refusal_whose_advice_works(form, saved):
    content, message, options = SETTLED[form]
    path = saved(content)
    for route in routes(path):
        with pytest.raises(pyreg.DataError, match=message):
            route()
    for route in routes(path, **options):
        assert numbers(route()) == RIGHT


REFUSED = {
    "currency": (CLEAN.replace("1800", "$1800"), "line 4 .*currency"),
    "percent": (CLEAN.replace(",16,", ",16%,"), "line 4 .*percent"),
    "infinity": (CLEAN.replace("1800", "inf"), "line 4 .*infinity"),
    "look-alike labels": (CLEAN.replace("9,north", "9,North"), "line 8 .*labels="),
    "a repeated name": (CLEAN.replace("name", "educ"), "educ.* repeated"),
    "a lost cell": (
        each_line(after_bob("Al,9,north\n"), lambda line: line + ","),
        "Line 4 .*short",
    ),
    "a NUL": (CLEAN.replace("Ed", "E\0d"), "Line 6 .*NUL"),
    "xlsx": (b"PK\3\4\x14\0\6\0", "Excel"),
    "xls": (b"\xd0\xcf\x11\xe0\xa1\xb1", "(?i)excel"),
    "nothing": ("\n\n", "empty"),
    "a header alone": (HEADER, "Too few rows"),
}


@pytest.mark.parametrize("form", REFUSED)
def test_a_refusal_names_the_cause(form, saved):
    content, message = REFUSED[form]
    for route in routes(saved(content)):
        with pytest.raises(pyreg.DataError, match=message):
            route()


@pytest.mark.parametrize("separator", ";\t")
@pytest.mark.parametrize("mark", ".,")
def test_three_digits_after_a_mark_need_other_evidence(separator, mark, saved):
    text = "y;x\n1.234;1\n2.500;2\n3.125;4\n".replace(".", mark).replace(";", separator)
    with pytest.raises(pyreg.DataError, match=r"line 2 .*decimal=.*thousands="):
        pyreg.ols("y ~ x", saved(text))
    assert pyreg.read_csv(saved(text), decimal=mark)["y"] == [1.234, 2.5, 3.125]
    assert pyreg.read_csv(saved(text), thousands=mark)["y"] == [1234, 2500, 3125]
    late = text + f"7{separator}3\n" * 99 + f"0{mark}125{separator}5\n"
    assert pyreg.read_csv(saved(late))["y"][0] == 1.234


def test_totals_below_a_long_file_of_mixed_signs(tmp_path):
    rows = [(i * i % 19 - 7, i * 7 % 11 - 4) for i in range(3000)]
    path = tmp_path / "long.csv"
    path.write_text("y,x\n" + "".join(f"{y},{x}\n" for y, x in [*rows, map(sum, zip(*rows))]))
    with pytest.raises(pyreg.DataError, match=r"Line 3002 .*totals"):
        pyreg.ols("y ~ x", path)
    assert [pyreg.ols("y ~ x", path, totals=t).n for t in ("drop", "keep")] == [3000, 3001]


def test_dates_whose_day_and_month_could_be_swapped(saved):
    path = saved("y,day\n" + "".join(f"{m * m},01/{m:02}/2024\n" for m in range(1, 7)))
    with pytest.raises(pyreg.DataError, match=r"line 3 .*swapped.*dates="):
        pyreg.ols("y ~ month(day)", path)
    assert pyreg.ols("y ~ month(day)", path, dates="dmy").coef["month(day)"] == 7


def test_the_code_na_is_a_label_unless_named_as_missing(saved):
    path = saved("y,land\n1,US\n2,NA\n4,DE\n3,US\n7,NA\n5,DE\n")
    assert [route().n for route in routes(path, "y ~ land")] == [6, 6]
    assert [route().n for route in routes(path, "y ~ land", missing="NA")] == [4, 4]
    assert pyreg.read_csv(path)["land"][1] == "NA"
    assert pyreg.read_csv(path, missing="NA")["land"][1] is None
    assert pyreg.describe(path).counts["land"] == {"DE": 2, "NA": 2, "US": 2}


def test_values_keep_what_was_written(saved):
    text = "id,x,n,word\n007,0.1,1,a\n07,0.2,-99,\n7,0.3,3,b\n"
    data = pyreg.read_csv(saved(text), missing=-99)
    assert data == {
        "id": ["007", "07", "7"],
        "x": [0.1, 0.2, 0.3],
        "n": [1, None, 3],
        "word": ["a", None, "b"],
    }
    for x in (data["x"], list(data["x"]), pickle.loads(pickle.dumps(data["x"][:]))):
        assert pyreg.variance(x) == 0.01 != pyreg.variance([0.1, 0.2, 0.3])


def test_describe_copes_with_every_kind_of_column(saved):
    text = "x,x,n,day,pay,odd,none\n1,1,2,2024-01-31,$5,1,\n2,2,4,2024-02-29,$6,a,\n3,3,9,,$7,2,\n"
    for data in (saved(text), pyreg.read_csv(saved(text))):
        found = pyreg.describe(data)
        assert (found["n"].mean, found["none"].n, len(found.counts["day"])) == (5, 0, 2)
        for name, word in {
            "x": "repeated",
            "pay": "currency",
            "odd": '"a"',
        }.items():
            assert word in found.others[name]


@pytest.mark.parametrize(
    "options",
    [
        {"sep": ";;"},
        {"skip": -1},
        {"skip": "2"},
        {"footer": True},
        {"encoding": "hex"},
        {"decimal": ",", "thousands": ","},
        {"totals": 1},
        {"names": 3},
        {"dates": "ydm"},
    ],
    ids=str,
)
def test_reading_options_are_checked(options):
    with pytest.raises(pyreg.PyregError, match=f"{next(iter(options))}="):
        pyreg.read_csv("example:engel", **options)


def test_what_is_no_file(tmp_path):
    for path, message in [(tmp_path, "directory"), ("engel", "example:engel"), ("a\0", "null")]:
        with pytest.raises(pyreg.DataError, match=message):
            pyreg.read_csv(path)


def test_a_later_pass_notices_a_change(saved):
    path = saved(CLEAN)
    same, changed, gone = (pyreg.ols(FORMULA, path) for _ in range(3))
    saved(CLEAN)
    assert len(same.residuals) == 7
    status = path.stat()
    os.utime(saved(CLEAN.replace("1800", "1801")), ns=(status.st_atime_ns, status.st_mtime_ns))
    with pytest.raises(pyreg.DataError, match="changed"):
        list(changed.residuals)
    path.unlink()
    with pytest.raises(pyreg.DataError, match="Cannot read"):
        list(gone.residuals)


def test_a_change_during_a_pass(saved):
    pieces = open_data(saved(CLEAN)).select(["wage"]).pieces()
    assert pickle.loads(pickle.dumps(next(pieces)))()["wage"].cells[0] == "1200.5"
    saved(CLEAN + BODY)
    with pytest.raises(pyreg.DataError, match="changed"):
        list(pieces)


@pytest.fixture
def quick_collections():
    """Spare gc.collect the search of all that pytest holds, which is most of its time."""
    gc.freeze()
    yield
    gc.unfreeze()


@pytest.mark.usefixtures("quick_collections")
@pytest.mark.parametrize("duplicate", [copy.copy, copy.deepcopy, pickled])
@pytest.mark.parametrize("most_in_memory", [10, 1000])
def test_a_stream_is_kept_while_any_fit_needs_it(duplicate, most_in_memory, tmp_path, monkeypatch):
    monkeypatch.setattr(text_file, "BYTES_AT_ONCE", most_in_memory)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    fit = pyreg.ols(FORMULA, io.StringIO(CLEAN))
    twin = duplicate(fit)
    del fit
    gc.collect()
    assert twin.residuals == pyreg.ols(FORMULA, ROWS).residuals
    assert len(list(tmp_path.iterdir())) == (most_in_memory == 10)
    del twin
    gc.collect()
    assert not list(tmp_path.iterdir())


def test_memory_does_not_grow_with_the_rows(tmp_path, monkeypatch):
    monkeypatch.setattr(blocks, "CHARACTERS_IN_A_BLOCK", 4000)
    path, peaks = tmp_path / "long.csv", []
    for n in (2000, 2000, 20_000):
        path.write_text("y,x\n" + "".join(f"{i % 17}.5,{i % 13}\n" for i in range(n)))
        tracemalloc.start()
        pyreg.ols("y ~ x", path)
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[2] < 1.5 * peaks[1]


def test_examples_load_from_a_zip(tmp_path):
    home = Path(pyreg.__file__).parent
    with zipfile.ZipFile(tmp_path / "pyreg.zip", "w") as archive:
        for path in [*home.rglob("*.py"), *home.rglob("*.csv")]:
            archive.write(path, path.relative_to(home.parent))
    code = "import sys; sys.path.insert(0, 'pyreg.zip'); import pyreg; "
    code += "print(len(pyreg.example('engel')['income']))"
    run = subprocess.run(
        [sys.executable, "-I", "-S", "-c", code], cwd=tmp_path, capture_output=True
    )
    assert run.stdout.strip() == b"235"


def test_full_width_letters_are_a_look_alike_and_not_another_level():
    with pytest.raises(pyreg.PyregError, match="differ only"):
        pyreg.ols("y ~ g", {"y": [1, 2, 4, 8, 9], "g": ["North", "Ｎｏｒｔｈ", "S", "S", "North"]})
