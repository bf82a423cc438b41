"""The plots draw the fit's own numbers, and the report holds everything on one page."""

import json
import math
import random
import re
from itertools import pairwise
from xml.etree import ElementTree

import pytest

import pyreg
from pyreg.cli.main import main
from pyreg.explore.plot import KINDS
from pyreg.output.figure import Band, Bars, Curve, Points, Tags

ENGEL, GRUNFELD = pyreg.example("engel"), pyreg.example("grunfeld")
SMALL = {
    "y": [1, 3, 2, 5, 4, 7, 6, 9],
    "x": [-3, -2, -1, 1, 2, 3, 4, 5],
    "z": [2, 1, 4, 3, 7, 5, 9, 6],
    "w": [1, 2, 1, 2, 3, 1, 2, 1],
    "g": list("aabbccdd"),
}


@pytest.fixture(scope="module")
def engel():
    return pyreg.ols("foodexp ~ income", ENGEL)


def layers(plot, kind):
    return [layer for layer in plot.figure.layers if isinstance(layer, kind)]


def assert_band(band, intervals):
    assert list(band.low) == pytest.approx([low for low, _ in intervals], rel=1e-12)
    assert list(band.high) == pytest.approx([high for _, high in intervals], rel=1e-12)


@pytest.mark.parametrize("terms", ["income", "income + income^2", "log(income)", "0 + income"])
def test_one_variable_gives_the_data_the_predictions_and_both_intervals(terms):
    fit = pyreg.ols(f"foodexp ~ {terms}", ENGEL)
    plot = pyreg.plot(fit, level=0.9)
    [points], [curve], (outer, inner) = (layers(plot, kind) for kind in (Points, Curve, Band))
    new = {"income": curve.x}
    assert (points.x, points.y) == (list(ENGEL["income"]), list(ENGEL["foodexp"]))
    assert curve.y == pytest.approx(fit.predict(new), rel=1e-12)
    assert_band(inner, fit.interval(new, "mean", 0.9))
    assert_band(outer, fit.interval(new, "prediction", 0.9))


@pytest.mark.parametrize("options", [{}, {"cov": "HC1"}, {"weights": "w"}])
def test_other_variables_are_held_at_their_means(options):
    fit = pyreg.ols("y ~ z * x", SMALL, **options)
    plot, weights = pyreg.plot(fit, x="x"), SMALL["w"] if "weights" in options else [1] * 8
    mean = sum(w * z for w, z in zip(weights, SMALL["z"])) / sum(weights)
    [points], bands = layers(plot, Points), layers(plot, Band)
    assert len(bands) == (1 if options else 2)
    assert_band(bands[-1], fit.interval({"x": bands[-1].x, "z": [mean] * len(bands[-1].x)}))
    held = fit.predict({"x": points.x, "z": [mean] * 8})
    assert points.y == pytest.approx([y + e for y, e in zip(held, fit.residuals)])


def test_absorbed_effects_give_the_picture_that_dummies_give():
    absorbed = pyreg.plot(pyreg.ols("invest ~ value", GRUNFELD, absorb="firm"))
    dummies = pyreg.plot(pyreg.ols("invest ~ firm + value", GRUNFELD))
    for mine, theirs in zip(absorbed.figure.layers, dummies.figure.layers, strict=True):
        assert mine[1] == pytest.approx(theirs[1])


@pytest.mark.parametrize("terms", ["d + x", "x * d", "x + x^2 + x:C(d)", "d * x + z"])
def test_a_dummy_gives_each_group_its_own_line_and_band(terms):
    data = SMALL | {"d": [0, 1, 1, 0, 1, 0, 0, 1]}
    fit = pyreg.ols(f"y ~ {terms}", data)
    plot = pyreg.plot(fit)
    drawn = zip(layers(plot, Curve), layers(plot, Band), layers(plot, Points), strict=True)
    assert [curve.label for curve in layers(plot, Curve)] == ["d = 0", "d = 1"]
    for d, (curve, band, points) in enumerate(drawn):
        rows = [row for row in range(8) if data["d"][row] == d]

        def held(x, d=d):
            return {"x": x, "d": [d] * len(x), "z": [sum(SMALL["z"]) / 8] * len(x)}

        assert curve.y == pytest.approx(fit.predict(held(curve.x)))
        assert_band(band, fit.interval(held(curve.x)))
        assert points.x == [SMALL["x"][row] for row in rows]
        gaps = [y - on_line for y, on_line in zip(points.y, fit.predict(held(points.x)))]
        assert gaps == pytest.approx([fit.residuals[row] for row in rows])
    assert len(layers(pyreg.plot(fit, by=False), Curve)) == 1


def test_by_names_the_groups_and_settles_all_that_depends_on_them():
    fit = pyreg.ols("y ~ x + w + w^2", SMALL)
    curves = layers(pyreg.plot(fit, by="w"), Curve)
    assert [curve.label for curve in curves] == ["w = 1", "w = 2", "w = 3"]
    assert curves[1].y == pytest.approx(fit.predict([{"x": x, "w": 2} for x in curves[1].x]))


def test_the_dummy_that_changes_the_slope_is_the_one_drawn():
    fit = pyreg.ols("invest ~ I(year > 1950) + value * I(capital > 100)", GRUNFELD)
    labels = [curve.label for curve in layers(pyreg.plot(fit, x="value"), Curve)]
    assert labels == ["not capital > 100", "capital > 100"]


@pytest.mark.parametrize("estimator", ["logit", "probit", "poisson"])
def test_a_likelihood_fit_is_drawn_as_its_bent_curve_among_the_data(estimator):
    data = SMALL | {"y": [0, 0, 1, 0, 1, 0, 1, 1]}
    fit = getattr(pyreg, estimator)("y ~ x", data)
    plot = pyreg.plot(fit, level=0.9)
    [points], [curve], [band] = (layers(plot, kind) for kind in (Points, Curve, Band))
    assert points.y == data["y"]
    assert curve.y == pytest.approx(fit.predict({"x": curve.x}))
    assert_band(band, fit.interval({"x": curve.x}, level=0.9))
    with pytest.raises(pyreg.PyregError, match="does not assume normal errors"):
        pyreg.plot(fit, "qq")


def test_a_poisson_fit_with_absorbed_effects_is_drawn_against_its_fitted_values():
    fit = pyreg.poisson("y ~ x", SMALL, absorb="g")
    assert layers(pyreg.plot(fit), Points) == [Points(list(fit.fitted), SMALL["y"])]


@pytest.mark.parametrize(
    ("estimator", "formula", "options"),
    [
        ("iv", "invest ~ [value ~ capital]", {}),
        ("random_effects", "invest ~ value", {"entity": "firm"}),
        ("prais_winsten", "invest ~ value", {"where": "firm == 'US Steel'", "time": "year"}),
    ],
)
def test_other_linear_estimators_are_drawn_with_their_own_line_and_band(
    estimator, formula, options
):
    fit = getattr(pyreg, estimator)(formula, GRUNFELD, **options)
    plot = pyreg.plot(fit)
    [curve], [band] = layers(plot, Curve), layers(plot, Band)
    assert curve.y == pytest.approx(fit.predict({"value": curve.x}))
    assert_band(band, fit.interval({"value": curve.x}))
    assert layers(pyreg.plot(fit, "residuals"), Points)[0].y == list(fit.residuals)


def test_a_nonlinear_fit_is_drawn_through_its_own_predictions():
    fit = pyreg.nls("foodexp ~ a * income^b", ENGEL, start={"a": 1, "b": 1})
    plot = pyreg.plot(fit, level=0.9)
    [points], [curve], [outer, band] = (layers(plot, kind) for kind in (Points, Curve, Band))
    assert_band(outer, fit.interval({"income": curve.x}, "prediction", 0.9))
    assert points.y == list(ENGEL["foodexp"])
    assert curve.y == pytest.approx([fit.coef["a"] * x ** fit.coef["b"] for x in curve.x])
    assert_band(band, fit.interval({"income": curve.x}, level=0.9))


def test_a_nonlinear_fit_of_a_linear_model_has_the_linear_fits_picture():
    data = SMALL | {"d": [0, 1, 1, 0, 1, 0, 0, 1]}
    start = dict.fromkeys("abce", 1)
    nonlinear = pyreg.plot(pyreg.nls("y ~ a + b*d + c*x + e*z", data, start=start))
    linear = pyreg.plot(pyreg.ols("y ~ d + x + z", data))
    for mine, theirs in zip(nonlinear.figure.layers, linear.figure.layers, strict=True):
        assert (mine.group, mine.x) == (theirs.group, theirs.x)
        assert list(mine[1]) == pytest.approx(theirs[1])


def test_a_nonlinear_fit_holds_each_other_term_at_its_mean():
    fit = pyreg.nls("y ~ a * exp(b*x) + c * log(z)", SMALL, start={"a": 1, "b": 0.1, "c": 0})
    [curve], (a, b, c) = layers(pyreg.plot(fit), Curve), (fit.coef[name] for name in "abc")
    held = c * sum(map(math.log, SMALL["z"])) / 8
    assert curve.y == pytest.approx([a * math.exp(b * x) + held for x in curve.x])


@pytest.mark.parametrize(
    "fit",
    [
        lambda data: pyreg.ols("y ~ I(1/x)", data),
        lambda data: pyreg.nls("y ~ a + b/x", data, start={"a": 1, "b": 1}),
    ],
)
def test_a_curve_keeps_to_the_data_where_it_is_undefined_between_them(fit):
    data = {"x": [-4, -1, 1, 2, 4], "y": [1, 0, 5, 3, 2]}
    [curve] = layers(pyreg.plot(fit(data)), Curve)
    assert curve.x == data["x"]
    assert curve.y == pytest.approx(fit(data).fitted)


def test_a_category_gets_a_mean_for_each_level():
    plot = pyreg.plot(pyreg.ols("y ~ C(g)", SMALL), x="g")
    assert plot.figure.x_names == list("abcd")
    assert [curve.y[0] for curve in layers(plot, Curve)] == [2, 3.5, 5.5, 7.5]


def test_variables_that_cannot_move_alone_give_y_against_fitted_values():
    fit = pyreg.ols("y ~ x + I(x/z)", SMALL)
    assert layers(pyreg.plot(fit), Points) == [Points(list(fit.fitted), SMALL["y"])]


def test_residual_plots_hold_the_fits_numbers(engel):
    measures = pyreg.influence(engel)
    points = {kind: layers(pyreg.plot(engel, kind), Points) for kind in KINDS}
    assert points["residuals"] == [Points(list(engel.fitted), list(engel.residuals))]
    assert points["order"] == [Points(list(range(1, 236)), list(engel.residuals))]
    assert points["leverage"] == [Points(measures.leverage, measures.standardized)]
    assert points["qq"][0].y == sorted(measures.standardized)
    assert points["scale-location"][0].y == [math.sqrt(abs(r)) for r in measures.standardized]


def test_the_histogram_counts_each_residual_in_its_bar(engel):
    [bars] = layers(pyreg.plot(engel, "histogram"), Bars)
    ends = pairwise(bars.edges)
    assert bars.heights == [sum(a <= e < b for e in engel.residuals) for a, b in ends]
    assert sum(bars.heights) == engel.n
    [normal], width = layers(pyreg.plot(engel, "histogram"), Curve), bars.edges[1] - bars.edges[0]
    area = sum(normal.y) * (normal.x[1] - normal.x[0])
    assert area == pytest.approx(engel.n * width, rel=1e-3)


def test_the_contour_is_at_a_cooks_distance_of_one_half(engel):
    curve = layers(pyreg.plot(engel, "leverage"), Curve)[-1]
    distances = [r * r * h / (2 * (1 - h)) for h, r in zip(curve.x, curve.y)]
    assert distances == pytest.approx([0.5] * len(distances))


def test_order_follows_time_within_each_entity_and_stops_at_a_gap():
    data = SMALL | {"firm": list("aaaabbbb"), "t": [2003, 2001, 2002, 2005, 2001, 2002, 2003, 2004]}
    plot = pyreg.plot(pyreg.ols("y ~ x", data, entity="firm", time="t"), "order")
    lines = [curve.x for curve in layers(plot, Curve) if curve.style == "faint"]
    assert lines == [[2001, 2002, 2003], [2005], [2001, 2002, 2003, 2004]]


def test_order_follows_time_when_the_periods_are_only_consecutive():
    times = [40, 10, 75, 20, 31, 50, 90, 60]
    fit = pyreg.ols("y ~ x", SMALL | {"t": times}, time="t", consecutive=True)
    [points] = layers(pyreg.plot(fit, "order"), Points)
    assert points == Points([4, 1, 7, 2, 3, 5, 8, 6], list(fit.residuals))


def test_the_errors_of_gls_are_judged_in_the_transformed_rows():
    fit = pyreg.prais_winsten("infl ~ unemp", "example:macrodata", time="date")
    e, rho = fit.residuals, fit.rho
    white = [math.sqrt(1 - rho**2) * e[0], *(now - rho * last for last, now in pairwise(e))]
    [bars] = layers(pyreg.plot(fit, "histogram"), Bars)
    ends = pairwise(bars.edges)
    assert bars.heights == [sum(a <= value < b for value in white) for a, b in ends]
    assert layers(pyreg.plot(fit, "qq"), Points)[0].y == sorted(pyreg.influence(fit).standardized)


def test_two_stages_have_no_leverages_so_their_residuals_share_one_scale():
    fit = pyreg.iv("y ~ [x ~ z]", SMALL)
    [points] = layers(pyreg.plot(fit, "qq"), Points)
    assert points.y == pytest.approx(sorted(e / fit.sigma for e in fit.residuals))
    with pytest.raises(pyreg.PyregError, match="leverage"):
        pyreg.plot(fit, "leverage")


def test_many_points_give_a_small_file_that_keeps_the_outlier():
    draw, n = random.Random(1), 20_000
    x = [draw.random() for _ in range(n)]
    fit = pyreg.ols("y ~ x", {"x": x, "y": [draw.gauss(0, 1) for _ in x[1:]] + [15]})
    drawn = pyreg.plot(fit).to_svg()
    heights = sorted(map(int, re.findall(r"M\d+ (\d+)h\.1", drawn)))
    assert len(drawn) < 80_000
    assert heights[1] - heights[0] > 100
    [points] = layers(pyreg.plot(fit, "qq"), Points)
    for i in (0, 7, 9_000, n - 2):
        assert points.x[i] == pytest.approx(pyreg.Normal().ppf((i + 0.5) / n), abs=1e-5)


@pytest.mark.parametrize("scale", [1e-300, 1, 1e300])
@pytest.mark.parametrize("kind", KINDS)
def test_every_kind_is_drawn_at_any_scale(kind, scale):
    fit = pyreg.ols("y ~ x", {name: [v * scale for v in SMALL[name]] for name in "xy"})
    drawn = str(pyreg.plot(fit, kind))
    assert ElementTree.fromstring(drawn).tag == "{http://www.w3.org/2000/svg}svg"
    assert not re.search(r"\b(nan|inf)\b", drawn)


def test_the_rejection_region_starts_at_the_critical_values(engel):
    test = engel.test("income = 0.5")
    plot = pyreg.plot(test)
    assert [band.x[0] for band in layers(plot, Band)] == [-test.critical_value, test.critical_value]
    assert layers(plot, Curve)[-1].x == [test.statistic] * 2
    far = pyreg.plot(engel.test("income = 0", alternative="greater"))
    assert len(layers(far, Band)) == 1
    assert layers(far, Tags)[0].texts[0].endswith("→")


@pytest.mark.parametrize(
    ("formula", "options", "message"),
    [
        ("y ~ x", {"kind": "residual"}, 'Did you mean "residuals"'),
        ("y ~ x", {"x": "q"}, 'no variable "q"'),
        ("y ~ x", {"kind": "qq", "x": "x"}, "has none"),
        ("y ~ x", {"kind": "qq", "level": 0.9}, "has none"),
        ("y ~ x", {"by": "g"}, "needs it in the model"),
        ("y ~ x", {"where": "x > 0"}, "Unknown option"),
        ("y ~ x", {"level": 95}, "percentage"),
        ("y ~ 1", {"x": "x"}, "no variable"),
        ("y ~ I(x/z)", {"x": "x"}, 'no curve in "x" alone'),
        ("I(2*x) ~ z + I(x + z)", {"kind": "qq"}, "exact"),
    ],
)
def test_refusals(formula, options, message):
    with pytest.raises(pyreg.PyregError, match=message):
        pyreg.plot(pyreg.ols(formula, SMALL), **options)


def test_a_plot_is_not_saved_under_another_formats_name(engel, tmp_path):
    plot = pyreg.plot(engel)
    plot.save(tmp_path / "fit.svg")
    assert (tmp_path / "fit.svg").read_text("utf-8").strip() == plot._repr_svg_()
    assert json.loads(json.dumps(plot.to_dict()))["x_label"] == "income"
    with pytest.raises(pyreg.PyregError, match="svg"):
        plot.save(tmp_path / "fit.jpg")


def test_the_report_is_one_self_contained_page(tmp_path):
    name = "<script>x</script>"
    report = pyreg.report(pyreg.ols(f"y ~ `{name}` + z", SMALL | {name: SMALL["x"]}))
    report.save(tmp_path / "report.html")
    parts = list(ElementTree.parse(tmp_path / "report.html").iter())
    tags = [part.tag.split("}")[-1] for part in parts]
    assert not report.left_out
    assert (tags.count("h1"), tags.count("h2"), tags.count("svg")) == (1, 5, 8)
    assert "script" not in tags
    assert not any(key in ("src", "href") for part in parts for key in part.attrib)


def test_a_part_that_refuses_is_left_out_with_its_reason():
    sums = pyreg.Accumulator("y ~ x")
    sums.add(SMALL)
    report = pyreg.report(sums.fit())
    assert not report.plots
    assert "needs the rows" in report.left_out["qq"]
    assert "needs the rows" in report.to_html()


def test_the_commands_write_a_page_and_a_picture(tmp_path):
    model = ["example:longley", "TOTEMP ~ GNP", "-o", str(tmp_path / "out")]
    assert main(["report", *model]) == 0
    assert (tmp_path / "out").read_text("utf-8").startswith("<!DOCTYPE html>")
    assert main(["plot", *model, "--kind", "qq"]) == 0
    assert "Q-Q" in ElementTree.parse(tmp_path / "out").getroot()[0].text


def test_an_event_study_has_its_levels_in_order_and_its_base_at_zero():
    data = pyreg.derive(pyreg.example("grunfeld"), event="year - 1945")
    fit = pyreg.ols("invest ~ value + C(event, base=-1)", data, absorb="firm")
    figure = pyreg.plot(fit, "coefficients", x="event", level=0.9).figure
    assert list(figure.x_names) == [str(event) for event in range(-10, 10)]
    drawn = {(layer.label, layer.x[0]): tuple(layer.y) for layer in figure.layers}
    assert drawn["Base level", 9] == (0,)
    assert drawn["Estimate", 10] == (fit.coef["C(event, base=-1)[0]"],)
    assert drawn["90% interval", 10] == fit.conf_int(0.9)["C(event, base=-1)[0]"]
    assert len(pyreg.plot(fit, "coefficients").figure.x_names) == len(fit.coef)


def test_every_coefficient_drawn_has_its_name():
    data = {f"x{j}": [int(i == j) for i in range(30)] for j in range(23)} | {"y": list(range(30))}
    picture = pyreg.plot(pyreg.ols("y ~ .", data), "coefficients")
    assert all(f">x{j}<" in picture.to_svg() for j in range(20))
    assert len(picture.figure.x_names) == 20 and "x22" in picture.figure.caption
