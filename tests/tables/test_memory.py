"""Data in memory, of every kind: the same numbers give the same fit."""

import sqlite3
from array import array
from collections import namedtuple
from datetime import date, datetime, timezone
from decimal import Decimal
from fractions import Fraction

import pytest

import pyreg

X, Y = [1, 2, 3, 5, 8, 9], [2, 5, 4, 9, 7, 12]
GROUP = ["a", "b", "a", "b", "b", "a"]


def summary(data, formula="y ~ x", **options):
    fit = pyreg.ols(formula, data, **options)
    return list(fit.coef.values()), list(fit.se.values()), fit.n


RIGHT = summary({"x": X, "y": Y})
COLUMNS = {
    "tuple": tuple,
    "generator": lambda x: (v for v in x),
    "array": lambda x: array("d", x),
    "Decimal": lambda x: list(map(Decimal, x)),
    "Fraction": lambda x: list(map(Fraction, x)),
    "text": lambda x: list(map(str, x)),
    "mixed": lambda x: [kind(v) for kind, v in zip([int, float, Decimal, Fraction, str, int], x)],
}


@pytest.mark.parametrize("kind", COLUMNS)
def test_kinds_of_column(kind):
    assert summary({"x": COLUMNS[kind](X), "y": COLUMNS[kind](Y)}) == RIGHT
    assert (
        pyreg.mean(COLUMNS[kind](X)) == pyreg.describe({"x": COLUMNS[kind](X)})["x"].mean == 28 / 6
    )


def test_kinds_of_row():
    rows = [{"x": x, "y": y} for x, y in zip(X, Y)]
    assert summary(rows) == summary(iter(rows)) == summary([*rows, {"x": 3}]) == RIGHT
    assert summary(list(map(namedtuple("Row", "x y"), X, Y))) == RIGHT


@pytest.mark.parametrize("factory", [None, sqlite3.Row])
def test_sqlite(factory):
    database = sqlite3.connect(":memory:")
    database.row_factory = factory
    database.execute("create table t (x, y)")
    database.executemany("insert into t values (?, ?)", [*zip(X, Y), (4, None)])
    assert summary(database.execute("select * from t")) == RIGHT
    database.close()


@pytest.mark.parametrize("gap", [None, float("nan"), Decimal("NaN"), "", "NA"])
def test_missing_values(gap):
    assert summary({"x": [*map(float, X), gap], "y": [*Y, 1]}) == RIGHT


@pytest.mark.parametrize("code", [-99, -99.0, "-99.00", -9.9])
def test_a_numeric_code_for_missing(code):
    assert summary({"x": [*X, code], "y": [*Y, 1]}, missing=[-99, "-9.9"]) == RIGHT


def test_bools_are_zero_and_one():
    flags = [x > 2 for x in X]
    assert summary({"x": flags, "y": Y}) == summary({"x": list(map(int, flags)), "y": Y})


def test_names_that_are_not_strings():
    assert summary({0: Y, 1: X, 2: [1] * 6}, "`0` ~ `1`", weights=2) == RIGHT


def test_a_fit_keeps_its_own_copy():
    data = {"x": list(X), "y": list(Y)}
    fit = pyreg.ols("y ~ x", data)
    data["y"][0] = 1000
    assert fit.residuals == pyreg.ols("y ~ x", {"x": X, "y": Y}).residuals


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ({"x": X[1:], "y": Y}, "unequal length"),
        ({"x": 1, "y": Y}, "one value for each row"),
        ({"x": [[x] for x in X], "y": Y}, "row 1"),
        ({"x": [*X[1:], float("inf")], "y": Y}, "row 6"),
        ({"x": [*X[1:], "ten"], "y": Y}, '"ten" in row 6'),
        ({"xx": X, "y": Y}, 'Did you mean "xx"'),
        (list(zip(X, Y)), "rows of type tuple"),
        ([], "no rows"),
        (7, "of type int"),
    ],
)
def test_refusals(data, message):
    with pytest.raises(pyreg.DataError, match=message):
        pyreg.ols("y ~ x", data)


def test_numpy():
    np = pytest.importorskip("numpy")
    for kind in (np.int8, np.uint64, np.float32, np.float64, np.longdouble, object):
        x, y = np.array(X, kind), np.array(Y, kind)
        assert summary({"x": x, "y": y}) == summary({"x": list(x), "y": list(y)}) == RIGHT
    assert summary(np.rec.fromarrays([X, Y], names="x,y")) == RIGHT
    assert summary({"x": np.ma.masked_equal([*X, 0], 0), "y": [*Y, 1]}) == RIGHT


def test_float32_is_judged_at_single_precision():
    np = pytest.importorskip("numpy")
    a, b = np.float32(X) / 7, np.float32(Y) / 3
    columns = {"y": [3, 1, 4, 1, 5, 9], "a": a, "b": b, "c": a + b}
    late = {name: [None] * 60 + list(values) for name, values in columns.items()}
    rows = [dict(zip(columns, row)) for row in zip(*columns.values())]
    for data in (columns, late, rows):
        with pytest.raises(pyreg.CollinearityError):
            pyreg.ols("y ~ a + b + c", data)


def test_pandas():
    pd = pytest.importorskip("pandas")
    for kind in ("float64", "Int64", "Float32", "object"):
        frame = pd.DataFrame({"x": pd.Series([*X, None], dtype=kind), "y": [*Y, 1]})
        assert summary(frame) == summary(frame.to_dict("records")) == RIGHT
        assert pyreg.describe(frame["x"])["x"].missing == 1
    right = summary({"x": GROUP, "y": Y})
    for x in (pd.Categorical([*map(ord, GROUP), None]), pd.array([*GROUP, None], "string")):
        assert summary(pd.DataFrame({"x": x, "y": [*Y, 1]})) == right
    assert summary(pd.DataFrame(zip(Y, X)), "`0` ~ .") == RIGHT


def test_polars():
    pl = pytest.importorskip("polars")
    for kind in (pl.Int32, pl.Float32, pl.Decimal(10, 2)):
        frame = pl.DataFrame({"x": [*X, None], "y": [*Y, 1]}).cast({"x": kind})
        assert summary(frame) == summary(frame.lazy()) == RIGHT
        assert pyreg.describe(frame["x"])["x"].missing == 1
    for kind in (pl.String, pl.Categorical, pl.Enum(["a", "b"])):
        frame = pl.DataFrame({"x": [*GROUP, None], "y": [*Y, 1]}).cast({"x": kind})
        assert summary(frame) == summary({"x": GROUP, "y": Y})


MONTHS = [1, 2, 3, 5, 6, 7]
DAYS = [date(2024, month, 1) for month in MONTHS]
TIMES = {
    "datetime": lambda _: [DAYS, [datetime(2024, m, 1, tzinfo=timezone.utc) for m in MONTHS]],
    "numpy": lambda np: [
        *(np.array(DAYS, f"datetime64[{unit}]") for unit in ("M", "D", "h", "ns")),
        np.array(MONTHS, "datetime64[ms]").astype("datetime64[ns]"),
    ],
    "pandas": lambda pd: [
        pd.to_datetime(DAYS),
        pd.Series(pd.to_datetime(DAYS).tz_localize("Europe/Paris")),
        pd.Series(pd.to_datetime(DAYS).to_period("M")),
    ],
    "polars": lambda pl: [pl.Series(DAYS), pl.Series(DAYS).cast(pl.Datetime)],
}


@pytest.mark.parametrize("library", TIMES)
def test_dates_as_time(library):
    right = summary({"x": X, "y": Y, "t": MONTHS}, "y ~ lag(x)", time="t")
    assert right[-1] == 4
    for times in TIMES[library](pytest.importorskip(library)):
        assert summary({"x": X, "y": Y, "t": times}, "y ~ lag(x)", time="t") == right


@pytest.mark.parametrize("name", [None, "month"])
def test_a_date_index_is_a_column_that_a_dot_leaves_out(name):
    pandas = pytest.importorskip("pandas")
    months = pandas.date_range("2024-01-01", periods=5, freq="MS", name=name)
    frame = pandas.DataFrame({"y": [1, 3, 4, 7, 9], "x": [2, 5, 4, 8, 1]}, index=months)
    right = pyreg.ols("y ~ lag(y)", {"y": [1, 3, 4, 7, 9]}).coef
    assert pyreg.ols("y ~ lag(y)", frame).coef == right
    assert pyreg.ols("y ~ lag(y)", frame[::-1], time=name or "index").coef == right
    with pytest.raises(pyreg.PyregError, match="time="):
        pyreg.ols("y ~ lag(y)", frame[["y"]][::-1])
    assert list(pyreg.ols("y ~ .", frame).coef) == ["Intercept", "x"]
    assert list(frame.columns) == ["y", "x"]
