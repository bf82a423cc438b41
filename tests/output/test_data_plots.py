"""Histograms, scatters and series of the data, and plots saved as PNG and PDF."""

import math
import sys
from datetime import date, datetime, timedelta
from xml.etree import ElementTree

import pytest
from hypothesis import given, strategies as st

import pyreg
from pyreg.cli.main import main
from pyreg.explore.drawing import bin_edges, histogram
from pyreg.output.axis import Axis

DATA = {
    "y": [1.5, 2.5, None, 4.5, 8.5, 3.5],
    "x": [1, 2, 3, 4, 5, 6],
    "g": ["b", "a", "b", "a", "b", "a"],
    "t": [2001, 2003, 2002, 2001, 2003, 2002],
}


def layers(*arguments, **options):
    picture = pyreg.plot(*arguments, **options)
    ElementTree.fromstring(picture.to_svg())
    return picture.figure.layers


@given(st.lists(st.floats(allow_nan=False, allow_infinity=False), min_size=1, max_size=30))
def test_every_value_falls_in_a_bin_that_holds_it(values):
    edges = bin_edges(values)
    assert edges == sorted(edges) and len(edges) <= 53
    assert edges[0] <= min(values) and max(values) <= edges[-1]
    assert sum(histogram(values, edges).heights) == len(values)


def test_a_histogram_counts_the_rows_that_have_a_value():
    [bars] = layers(DATA, "2 * y", bins=2, where="x > 1")
    assert (bars.edges, bars.heights) == ([5, 11, 17], [3, 1])
    figure = pyreg.plot(DATA, "y", where="x > 1").figure
    assert "where x > 1" in figure.title and "lack of a value: 1" in figure.caption


def test_a_category_gets_a_bar_for_each_level():
    assert [bar.heights for bar in layers(DATA, "g", where="x > 1")] == [[3], [2]]
    assert pyreg.plot(DATA, "g").figure.x_names == ["a", "b"]


def test_levels_keep_their_declared_order():
    pandas = pytest.importorskip("pandas")
    frame = pandas.DataFrame(DATA | {"g": pandas.Categorical(DATA["g"], ["b", "a"])})
    assert pyreg.plot(frame, "g").figure.x_names == ["b", "a"]
    curves = layers(pyreg.ols("y ~ x + g", frame))[-2:]
    assert [curve.label for curve in curves] == ["b", "a"]


def test_labels_that_look_alike_are_not_two_groups_unasked():
    data = DATA | {"g": list("aaAbbb")}
    with pytest.raises(pyreg.PyregError, match="differ only in case"):
        pyreg.plot(data, "x", by="g")
    assert len(layers(data, "x", by="g", labels="merge")) == 2


def test_the_histograms_of_groups_are_percentages_on_the_same_bins():
    a, b = layers(DATA, "y", by="g", bins=2)
    assert (a.label, max(a.y), b.label, max(b.y), a.x) == ("a", 100, "b", 50, b.x)


def test_a_scatter_has_a_colour_for_each_group():
    low, high = layers(DATA, "log(y) ~ x^2", by="x > 3")
    assert (low.x, low.y) == ([1, 4], pytest.approx([math.log(1.5), math.log(2.5)]))
    assert (low.group, high.group, high.label, high.x) == (0, 1, "x > 3", [16, 25, 36])


def test_a_series_follows_time_within_each_unit_and_breaks_at_a_missing_value():
    for options in ({"by": "g"}, {"entity": "g"}):
        lines = [layer for layer in layers(DATA, "y", time="t", **options) if layer.label]
        assert [(line.label, line.x, line.y) for line in lines] == [
            ("a", [2001, 2002, 2003], [4.5, 3.5, 2.5]),
            ("b", [2001], [1.5]),
            ("b", [2003], [8.5]),
        ]


def test_where_picks_one_series_from_a_panel_and_leaves_gaps():
    [line] = layers(DATA, "y", time="t", where="g == 'a'")
    assert line.x == [2001, 2002, 2003]
    parts = layers(DATA, "y", time="t", where="g == 'a', t != 2002")
    assert {tuple(part.x) for part in parts} == {(2001,), (2003,)}


def test_several_series_and_lags():
    y, change = layers(DATA, ["y", "diff(y)"], time="t", entity="g", where="g == 'a'")
    assert (y.label, change.label, change.x, change.y) == ("y", "diff(y)", [2002, 2003], [-1, -1])


@pytest.mark.parametrize(
    "days",
    [
        [date(2019, 12, 1), date(2020, 1, 1), date(2020, 3, 1)],
        [date(2020, 1, 3) + timedelta(days) for days in (0, 7, 21, 28)],
        [date(2020, 1, 3), date(2020, 1, 6), date(2020, 1, 7)],
    ],
)
def test_dates_lie_at_their_own_days(days):
    [line] = layers({"d": days, "y": range(len(days))}, "y", time="d")
    assert line.x == [day.toordinal() for day in days]


@given(st.datetimes(), st.datetimes())
def test_date_ticks_lie_on_the_axis(a, b):
    low, high = sorted((moment - datetime.min) / timedelta(1) + 1 for moment in (a, b))
    ticks = Axis(low, high).date_ticks(6)
    assert len(ticks) <= 6 and all(0 <= share <= 1 for share, _ in ticks)


def test_a_long_series_keeps_its_spike_in_a_small_file():
    y = [math.sin(i) for i in range(20_000)]
    y[7777] = 50
    svg = pyreg.plot({"y": y}, "y", kind="series").to_svg()
    assert len(svg) < 60_000 and " 68.4L" in svg  # the top of the plot, less its margin


@pytest.mark.parametrize(
    ("what", "options", "message"),
    [
        (None, {}, "say what to draw"),
        ("z", {}, "no column"),
        ("y ~ x + t", {}, "by="),
        ("g ~ x", {}, "g"),
        (["y", "x"], {}, "one variable"),
        ("y", {"kind": "scatter"}, "two variables"),
        ("y", {"kind": "qq"}, "Unknown kind"),
        ("y", {"bins": 0}, "whole number"),
        ("y ~ x", {"bins": 3}, "for a histogram"),
        ("y ~ x", {"time": "t"}, "follows time"),
        ("y", {"time": "t"}, "entity="),
        ("y", {"where": "x > 9"}, "No row"),
        ("y", {"where": "x == 3"}, "nothing to draw"),
        ("y", {"level": 0.9}, "Unknown option"),
    ],
)
def test_refusals(what, options, message):
    with pytest.raises(pyreg.PyregError, match=message):
        pyreg.plot(DATA, what, **options)


@pytest.mark.parametrize(
    ("arguments", "what", "options"),
    [
        (["infl", "--bins", "9"], "infl", {"bins": 9}),
        (
            ["infl ~ unemp", "--kind", "scatter", "--by", "m1 > 500"],
            "infl ~ unemp",
            {"by": "m1 > 500"},
        ),
        (["infl, lag(infl, 2)", "--time", "date"], ["infl", "lag(infl, 2)"], {"time": "date"}),
    ],
)
def test_the_command_draws_the_same(arguments, what, options, capsys):
    assert main(["plot", "example:macrodata", *arguments]) == 0
    assert capsys.readouterr().out.strip() == str(pyreg.plot("example:macrodata", what, **options))


def test_png_and_pdf(tmp_path):
    pytest.importorskip("vl_convert")
    pyreg.plot(DATA, "y").save(tmp_path / "y.png")
    assert main(["plot", "example:engel", "income", "-o", str(tmp_path / "y.pdf")]) == 0
    assert (tmp_path / "y.png").read_bytes().startswith(b"\x89PNG")
    assert (tmp_path / "y.pdf").read_bytes().startswith(b"%PDF")


def test_without_the_converter_the_message_says_what_to_install(monkeypatch, capsys, tmp_path):
    monkeypatch.setitem(sys.modules, "vl_convert", None)
    assert main(["plot", "absent.csv", "y", "-o", str(tmp_path / "y.png")]) == 2
    assert "pip install vl-convert-python" in capsys.readouterr().err


def test_consecutive_rows_are_drawn_a_period_apart_in_the_order_of_time():
    data = {"t": [9, 1, 2], "y": [7, 1, 3]}
    [change] = layers(data, "diff(y)", time="t", consecutive=True)
    assert (change.x, change.y) == ([2, 3], [2, 4])
