"""Codes for periods are read as periods or refused, and conditions compare dates as dates."""

from datetime import date, timedelta

import pytest

import pyreg

from ..tables.small import slope

MONTHS = [(year, month) for year in (1999, 2000, 2001) for month in range(1, 13)]
QUARTERS = [(year, quarter) for year in (1990, 1991) for quarter in (1, 2, 3, 4)]
FRIDAYS = [date(2020, 3, 6) + timedelta(weeks=i) for i in range(9)]


def last_working_day(year, month):
    day = date(year + month // 12, month % 12 + 1, 1) - timedelta(1)
    return day - timedelta(max(0, day.weekday() - 4))


ENDS = [last_working_day(*month) for month in MONTHS]
CONSECUTIVE = {
    "201901": [100 * year + month for year, month in MONTHS],
    "20190101": [10_000 * year + 100 * month + 1 for year, month in MONTHS],
    "1990.01": [float(f"{year}.{month:02}") for year, month in MONTHS],
    "1990.0833": [year + (month - 1) / 12 for year, month in MONTHS],
    "1990.08": [f"{year + (month - 1) / 12:.2f}" for year, month in MONTHS],
    "1990.042": [f"{year + (month - 0.5) / 12:.3f}" for year, month in MONTHS],
    "1960:01": [f"{year}:{month:02}" for year, month in MONTHS],
    "1960m1": [f"{year}m{month}" for year, month in MONTHS],
    "1990.1": [year + quarter / 10 for year, quarter in QUARTERS],
    "19901": [10 * year + quarter for year, quarter in QUARTERS],
    "1990:1": [f"{year}:{quarter}" for year, quarter in QUARTERS],
    "1990.25": [year + (quarter - 1) / 4 for year, quarter in QUARTERS],
    "1990H1": ["1990H1", "1990H2", "1991H1", "1991H2"],
    "2020-W53": ["2020-W52", "2020-W53", "2021-W01", "2021-W02"],
    "last working days": ENDS,
    "1/31/20": [f"{day.month}/{day.day}/{day:%y}" for day in ENDS],
    "31/01/20": [f"{day:%d/%m/%y}" for day in ENDS],
    "1/31/2020 10:00": [f"{day.month}/{day.day}/{day.year} 10:00" for day in ENDS],
    "hours": ["1/31/2020 11:00 AM", "1/31/2020 12:00 PM", "1/31/2020 1:00 PM"],
    "Jan-20": [f"{day:%b-%y}" for day in ENDS],
    "a week with a holiday": [*FRIDAYS[:5], FRIDAYS[5] - timedelta(1), *FRIDAYS[6:]],
    "every four weeks": [FRIDAYS[0] + timedelta(weeks=4 * i) for i in range(14)],
    "tenths": [i * 0.1 for i in range(12)],
    "tenths of years": [1990 + i / 10 for i in range(25)],
    "a long count": list(range(199_990, 200_020)),
    "seconds": [1_760_000_000 + 10 * i for i in range(9)],
}


@pytest.mark.parametrize("form", CONSECUTIVE)
def test_consecutive_periods(form):
    times = CONSECUTIVE[form]
    data = {"y": range(len(times)), "t": times}
    assert slope(data, "y ~ trend()", time="t") == 1
    assert pyreg.ols("y ~ lag(y) - 1", data, time="t").n == len(times) - 1
    fit = pyreg.ols("y ~ trend()", data, time="t")
    assert [fit.predict({"t": time}) for time in times[:3]] == [[0], [1], [2]]


@pytest.mark.parametrize("frequency", ["W", "Y", "Q-MAR", "D"])
def test_periods_of_pandas(frequency):
    periods = pytest.importorskip("pandas").period_range("2020-01-01", periods=6, freq=frequency)
    assert slope({"y": range(6), "t": periods}, "y ~ trend()", time="t") == 1


def test_working_days_stay_days():
    days = [date(2020, 3, 2) + timedelta(i) for i in range(21) if i % 7 < 5]
    assert pyreg.ols("y ~ lag(y)", {"y": range(15), "t": days}, time="t").n == 12


@pytest.mark.parametrize(
    ("times", "message"),
    [
        ([100 * year + quarter for year, quarter in QUARTERS], 'dates="yq"'),
        ([201951, 201952, 202001, 202002], "weeks"),
        ([1990.1, 1990.2, 1991.1, 1991.2], "unclear"),
        ([round(1990 + week / 52, 4) for week in range(9)], "not equally spaced"),
        ([f"20/01/{day:02}" for day in range(1, 20)], 'dates="ymd"'),
        ([f"Jan-{year}" for year in range(36, 44)], "century"),
    ],
)
def test_periods_with_two_readings_are_refused(times, message):
    with pytest.raises(pyreg.DataError, match=message):
        slope({"y": range(len(times)), "t": times}, "y ~ trend()", time="t")


def test_the_option_settles_them():
    quarters = [100 * year + quarter for year, quarter in QUARTERS]
    days = [f"20/01/{day:02}" for day in range(1, 9)]
    for times, dates in [(quarters, "yq"), (days, "ymd")]:
        assert slope({"y": range(8), "t": times}, "y ~ trend()", time="t", dates=dates) == 1


DAYS = [date(2020, 1, 30) + timedelta(i) for i in range(40)]


@pytest.mark.parametrize(
    ("condition", "count"),
    [
        ("d >= '2020-02-01'", 38),
        ("'2020-02-01' > d", 2),
        ("d <= '2020-02-01'", 3),
        ("d <= '2020-02'", 31),
        ("d == '2020-02'", 29),
        ("d != '2020-02-29'", 39),
        ("d > '2019' and d <= '2020Q1'", 40),
        ("d > '1 March 2020'", 8),
        ("d <= 'FY2020'", 40),
    ],
)
@pytest.mark.parametrize("form", [lambda day: day, "{:%d/%m/%Y} 10:00".format])
def test_conditions_compare_dates(condition, count, form):
    data = {"y": [*range(40), 0], "d": [*map(form, DAYS), None]}
    assert pyreg.ols("y ~ 1", data, where=condition).n == count
    assert pyreg.describe(data, "y", where=condition)["y"].n == count
