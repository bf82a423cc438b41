"""Ready-made columns, the long run, each kind of fit, and the answers that are read off a fit."""

import io
import json
import math
import random
import re

import pytest

import pyreg
from pyreg import PyregError, ols
from pyreg.cli.main import main
from pyreg.output.document import Table

from ..reference import FOLDER, needs_reference

_random = random.Random(8)
N = 80
DATA = {
    **{name: [_random.uniform(1, 9) for _ in range(N)] for name in ("x", "z", "y", "w")},
    **{name: [_random.randint(0, 1) for _ in range(N)] for name in ("d", "e")},
    "count": [_random.randint(0, 5) for _ in range(N)],
    "g": ["abcd"[i // 20] for i in range(N)],
    "t": [i % 20 for i in range(N)],
}
DATA["won"] = [int(x + _random.gauss(0, 1.5) > 5) for x in DATA["x"]]
DATA["year"] = [78 + 7 * d for d in DATA["d"]]


def words(result):
    return " ".join(str(result).split())


def with_column(expression, written=float):
    return DATA | {"made": list(map(written, pyreg.derive(DATA, made=expression)["made"]))}


def textbook(name):
    return FOLDER / "textbook" / f"{name}.csv"


@pytest.mark.parametrize(
    "written", [float, "{:.2f}".format, "{:.4g}".format], ids=["all", "2f", "4g"]
)
@pytest.mark.parametrize(
    ("terms", "recipe"),
    [
        ("x", "x^2"),
        ("x + z", "x*z"),
        ("x + d", "x*d"),
        ("d + e", "d*e"),
        ("log(x)", "log(x)^2"),
        ("z", "log(x)"),
        ("z", "log10(x)"),
    ],
)
def test_a_ready_made_column_is_read_as_if_it_were_written_out(terms, recipe, written):
    found = pyreg.interpret(ols(f"y ~ {terms} + made + w", with_column(recipe, written)))
    assert found.ready_made == {"made": recipe}
    assert recipe in found.notes[0]
    assert not any("made" in reading.sentence for reading in found.readings.values())
    typed = pyreg.interpret(ols(f"y ~ {terms} + I({recipe}) + w", DATA))
    assert [x.kind for x in found.readings.values()] == [x.kind for x in typed.readings.values()]


@pytest.mark.parametrize("recipe", ["x^2/10", "(x - 5)^2", "2*x*z", "x*d", "log(1 + x)", "x^3"])
def test_any_other_construction_is_a_variable_of_its_own(recipe):
    fit = ols("y ~ x + z + made", with_column(recipe))
    assert not pyreg.interpret(fit).ready_made
    assert pyreg.change(fit, {"x": 1}).estimate == fit.coef["x"]


def test_a_cube_is_the_product_of_a_variable_and_its_square():
    made = ols("y ~ x + square + cube", pyreg.derive(DATA, square="x^2", cube="x^3"))
    typed = ols("y ~ x + x^2 + x^3", DATA)
    found, expected = (pyreg.change(fit, {"x": 2}, {"x": 1}).estimate for fit in (made, typed))
    assert found == pytest.approx(expected)


@needs_reference
@pytest.mark.parametrize(("wage", "lwage"), [(".9g", ".7g"), (".2f", ".2f"), (".2g", ".7g")])
def test_a_log_is_found_however_the_file_rounded_it(wage, lwage):
    table = pyreg.derive(textbook("wage1"), w="wage")
    data = {
        "educ": table["educ"],
        "wage": [format(float(w), wage) for w in table["w"]],
        "lwage": [format(math.log(w), lwage) for w in table["w"]],
    }
    assert pyreg.interpret(ols("lwage ~ educ", data)).ready_made == {"lwage": "log(wage)"}


def test_logs_are_found_in_a_file_and_its_loss_is_reported(tmp_path):
    logs, path = {f"l{name}": f"log({name})" for name in "xyzw"}, tmp_path / "rows.csv"
    pyreg.derive(DATA, **logs).save(path)
    first, second = (ols("ly ~ lx + lz + lw", path) for _ in range(2))
    assert pyreg.interpret(first).ready_made == logs
    assert second.residuals
    path.unlink()
    assert pyreg.change(first, {"x": "10%"}).exact_percent
    with pytest.raises(pyreg.DataError, match="rows"):
        pyreg.interpret(second)


def test_entries_that_are_no_columns_hide_no_log():
    data = with_column("log(x)") | {"short": [1, 2], "title": 3}
    assert pyreg.interpret(ols("y ~ made", data)).ready_made == {"made": "log(x)"}


def test_a_mean_too_large_for_a_float_is_refused():
    fit = pyreg.poisson("count ~ x", DATA)
    with pytest.raises(PyregError, match="too large"):
        pyreg.change(fit, {"x": 1000 / fit.coef["x"]})


def test_a_square_is_found_when_its_root_was_rounded_too():
    data = with_column("x^2", "{:.2f}".format) | {"x": [f"{x:.2f}" for x in DATA["x"]]}
    assert pyreg.interpret(ols("y ~ x + made", data)).ready_made == {"made": "x^2"}


@pytest.mark.parametrize("recipe", ["x^2", "x*d", "log(x)"])
def test_one_row_that_differs_makes_it_a_variable_of_its_own(recipe):
    data = with_column(recipe)
    data["made"][57] += 0.4321
    assert not pyreg.interpret(ols("y ~ x + d + made", data)).ready_made
    assert pyreg.interpret(ols("y ~ x + d + made", data, where="row() != 58")).ready_made


def test_signs_that_are_each_the_product_of_the_others_make_no_ring():
    a, b = ([2 * value - 1 for value in DATA[name]] for name in "de")
    data = {"y": DATA["y"], "a": a, "b": b, "c": [u * v for u, v in zip(a, b)]}
    assert pyreg.interpret(ols("y ~ a + b + c", data)).ready_made == {"c": "a*b"}


def test_a_logged_response_is_found_in_a_file_and_undone(tmp_path):
    pyreg.derive(DATA, ly="log(y)").save(tmp_path / "rows.csv")
    made, typed = (ols(f"{y} ~ x", tmp_path / "rows.csv") for y in ("ly", "log(y)"))
    assert pyreg.interpret(made)["x"].sentence == pyreg.interpret(typed)["x"].sentence
    expected = pyreg.predictions(typed, {"x": 3}).in_levels
    assert pyreg.predictions(made, {"x": 3}).in_levels == pytest.approx(expected)


def test_a_change_and_a_marginal_effect_move_a_ready_made_column_too():
    made, typed = ols("y ~ x + made + z", with_column("x^2")), ols("y ~ x + x^2 + z", DATA)
    expected = pyreg.change(typed, {"x": 2}, at={"x": 3})
    for moved in (
        pyreg.change(made, {"x": 2}, at={"x": 3}),
        pyreg.change(made, {"x": 2, "made": 16}),
    ):
        assert (moved.estimate, moved.se) == pytest.approx((expected.estimate, expected.se))
    effects = pyreg.marginal_effects(made)
    assert list(effects) == ["x", "z"]
    assert effects["x"].estimate == pytest.approx(pyreg.marginal_effects(typed)["x"].estimate)


@pytest.mark.parametrize(
    ("changes", "at", "message"),
    [
        ({"x": 1}, None, "starting value of x"),
        ({"made": 1}, None, "cannot change alone"),
        ({"x": 1}, {"x": 3, "made": 3}, "of its own"),
        ({"lag(z)": 1}, None, r"while lag\(z\^2\) stays"),
        ({"w": -9}, {"w": 2}, "no value where w is -7"),
    ],
)
def test_a_change_that_no_row_could_make_is_refused(changes, at, message):
    fit = ols("y ~ x + made + lag(z) + lag(z^2) + log(w)", with_column("x^2"), consecutive=True)
    with pytest.raises(PyregError, match=message):
        pyreg.change(fit, changes, at)


def test_a_ready_made_log_changes_under_either_name():
    fit = ols("y ~ made", with_column("log(x)"))
    assert pyreg.change(fit, {"made": 1}).estimate == fit.coef["made"]
    expected = math.log(1.1) * fit.coef["made"]
    assert pyreg.change(fit, {"x": "10%"}).estimate == pytest.approx(expected)


def test_a_turning_point_is_at_the_mean_of_what_it_depends_on():
    fit = ols("y ~ x + z + z^2 + x:z", DATA)
    found, b, mean = pyreg.interpret(fit)["z^2"], fit.coef, pyreg.mean(DATA["x"])
    assert found.turning_point == pytest.approx(-(b["z"] + b["x:z"] * mean) / (2 * b["z^2"]))
    assert found.sentence.count("x is at its mean") == 2


def test_a_slope_that_the_effects_have_absorbed_is_not_taken_for_zero():
    data = DATA | {"s": [ord(g) % 5 for g in DATA["g"]]}
    fit = ols("y ~ d + d:s + t^2 + x", data, absorb="g")
    assert pyreg.interpret(fit)["t^2"].turning_point is None
    assert "where d is" not in pyreg.interpret(fit)["d:s"].sentence
    assert "among the absorbed" in words(pyreg.change(fit, {"s": 1}, at={"d": 1}))


@needs_reference
def test_the_textbooks_ready_made_columns():
    table = pyreg.derive(textbook("wage1"), lwage="log(wage)", expersq="exper^2")
    wages = pyreg.interpret(ols("lwage ~ educ + exper + expersq", table))
    assert (round(wages["educ"].percent, 2), round(wages["educ"].exact_percent, 2)) == (9.04, 9.46)
    assert round(wages["expersq"].turning_point, 1) == 28.7
    table = pyreg.derive(textbook("kielmc"), lrprice="log(rprice)", y81nrinc="y81*nearinc")
    for formula in "log(rprice) ~ y81*nearinc", "lrprice ~ y81 + nearinc + y81nrinc":
        *_, last = pyreg.interpret(ols(formula, table)).readings.values()
        assert (last.kind, round(last.exact_percent, 2)) == ("difference in differences", -6.07)
        assert re.findall(r"[\d.]+(?=%)", last.sentence) == ["28.8", "33.1", "6.07"]


@needs_reference
def test_a_bare_interaction_names_its_base_group():
    found = pyreg.interpret(ols("wage ~ C(female):C(married)", textbook("wage1")))
    intercept, *cells = (reading.sentence for reading in found.readings.values())
    assert "female is 0 and married is 0" in intercept and "5.168" in intercept
    assert all("the base group (female = 0 and married = 0)" in cell for cell in cells)


@needs_reference
def test_the_linear_probability_model_of_mroz_leaves_0_to_1():
    [path, *_] = FOLDER.glob("*/mroz.csv")
    fit = ols("inlf ~ nwifeinc + educ + exper + exper^2 + age + kidslt6 + kidsge6", path)
    for result in pyreg.predictions(fit, path), pyreg.interpret(fit):
        assert re.search(r"\b16 \D*below 0\D*17 \D*above 1", words(result))


def test_a_prediction_that_is_no_probability_is_pointed_out():
    fit = ols("won ~ x", DATA)
    assert "1 above 1" in words(pyreg.predictions(fit, {"x": [5, 12]}))
    assert "above 1" not in words(pyreg.predictions(fit, {"x": 5}))
    assert "probability" not in words(pyreg.predictions(ols("won ~ d", DATA), {"d": 1}))


@pytest.mark.parametrize(
    ("terms", "function"),
    [
        ("x + lag(x) + lag(x, 2)", "x + `lag(x)` + `lag(x, 2)`"),
        ("x + lag(x) + lag(y)", "(x + `lag(x)`) / (1 - `lag(y)`)"),
    ],
)
def test_the_long_run_propensity_has_a_standard_error(terms, function):
    fit = ols(f"y ~ {terms}", DATA, cov="HC1", consecutive=True)
    found, expected = pyreg.interpret(fit), pyreg.estimate(fit, function)
    assert found.propensities["x"].figures[:4] == pytest.approx(expected.figures[:4])
    assert f"{expected.se:.4g}" in words(found)
    assert json.dumps(found.to_dict())


def test_differences_over_two_spans_are_two_variables():
    fit = ols("y ~ diff(x) + diff(x, 6)", DATA, consecutive=True)
    assert pyreg.change(fit, {"diff(x, 6)": 1}).estimate == fit.coef["diff(x, 6)"]
    alone = pyreg.interpret(ols("y ~ diff(x, 6)", DATA, consecutive=True))
    assert "over 6 periods" in alone["diff(x, 6)"].sentence


def tables(result):
    return [block for block in result.blocks() if isinstance(block, Table)]


@pytest.mark.parametrize(
    ("terms", "sizes"),
    [
        ("x + g", [3]),
        ("0 + g", [4]),
        ("g + g:x", [3, 4]),
        ("d*g", [3, 3]),
        ("x + lag(x) + lag(x, 2) + z", [3]),
        ("log(x) + lag(log(x)) + z + lag(z)", [2, 2]),
        ("x + z + C(d)", []),
    ],
)
def test_a_category_or_a_run_of_lags_has_one_table(terms, sizes):
    fit = ols(f"y ~ {terms}", DATA, consecutive="lag" in terms)
    found = pyreg.interpret(fit)
    assert [len(table.rows) for table in tables(found)] == sizes
    for name, size, p in (row for table in tables(found) for row in table.rows):
        reading = found[name]
        assert size.split()[0] in reading.sentence and reading.sentence not in words(found)
        assert float(p) == pytest.approx(fit.p[name], rel=0.05)


def test_a_table_of_a_logit_has_the_marginal_effects():
    fit = pyreg.logit("won ~ x + g", DATA)
    [table], effects = tables(pyreg.interpret(fit)), pyreg.marginal_effects(fit)
    for name, *_, effect in table.rows:
        assert float(effect.split()[0]) == pytest.approx(100 * effects[name].estimate, rel=0.005)


def test_a_percentage_that_the_shortcut_gets_right_is_said_once():
    fit = ols("log(y) ~ x", {"x": [0, 1, 2, 3], "y": [1000, 1001.1, 1002.1, 1003.3]})
    assert pyreg.interpret(fit)["x"].sentence.count("%") == 1
    assert "exactly" not in words(pyreg.change(fit, {"x": 0.001}))


@pytest.mark.parametrize("formula", ["y ~ x + won + d", "diff(y) ~ lag(y) + x", "won ~ x + z"])
@pytest.mark.parametrize("cov", [None, "HC1"])
def test_what_cannot_be_told_from_zero_goes_by_the_tables_p(formula, cov):
    fit = ols(formula, DATA, cov=cov, consecutive="lag" in formula)
    [note] = [note for note in pyreg.interpret(fit).notes if "from zero:" in note]
    named = re.split(", | and ", note.partition(": ")[2].rstrip("."))
    assert named == [name for name, p in fit.p.items() if p >= 0.05 and name != "Intercept"]


def test_a_response_that_never_settles_has_no_long_run():
    growing = [1.1**i + y / 100 for i, y in enumerate(DATA["y"])]
    assert not pyreg.interpret(ols("y ~ x + lag(y)", {"x": DATA["x"], "y": growing})).propensities


@pytest.mark.parametrize("estimator", [pyreg.logit, pyreg.probit])
def test_a_binary_fit_is_read_with_its_marginal_effects(estimator):
    fit = estimator("won ~ x + d + log(z)", DATA)
    found, effects = pyreg.interpret(fit), pyreg.marginal_effects(fit)
    assert found["x"].marginal_effect == effects["x"].estimate
    assert found["d"].marginal_effect == effects["d"].estimate
    assert f"{100 * effects['z'].estimate:.3g}" in words(found)
    odds = pytest.approx(math.exp(fit.coef["d"])) if estimator is pyreg.logit else None
    assert found["d"].odds_ratio == odds


@pytest.mark.parametrize(
    ("estimator", "y"), [(pyreg.logit, "won"), (pyreg.probit, "won"), (pyreg.poisson, "count")]
)
def test_a_change_through_a_curve_is_the_gap_between_predictions(estimator, y):
    fit = estimator(f"{y} ~ x*g + d + log(z)", DATA)
    start = {"x": 4, "g": "b", "d": 0, "z": 2}
    [before], [after] = map(fit.predict, (start, start | {"x": 5, "z": 3}))
    moved = pyreg.change(fit, {"x": 1, "z": "50%"}, at=start)
    assert (moved.estimate, moved.notes) == (pytest.approx(after - before), [])
    switched, average = pyreg.change(fit, {"d": 1}), pyreg.marginal_effects(fit)["d"]
    assert (switched.estimate, switched.se) == pytest.approx((average.estimate, average.se))
    assert "average over the fit's rows" in words(switched)
    table = pyreg.predictions(fit, io.StringIO("x,g,d,z\n4,b,0,2\n"))
    assert (table.predicted, table.mean_interval) == ([before], fit.interval(start))
    assert table.in_levels is table.prediction_interval is None


@pytest.mark.parametrize("options", [{}, {"absorb": "g"}], ids=str)
def test_a_count_is_read_in_percent(options):
    fit = pyreg.poisson("count ~ x + d", DATA, **options)
    expected = pytest.approx(100 * math.expm1(fit.coef["d"]))
    assert pyreg.interpret(fit)["d"].exact_percent == expected
    assert pyreg.change(fit, {"d": 1}).exact_percent == expected


@pytest.mark.parametrize(
    ("estimator", "formula", "options", "phrase"),
    [
        (pyreg.iv, "y ~ d + [x ~ won]", {}, "unrelated to the error"),
        (pyreg.iv, "y ~ d + [x ~ e]", {}, "instruments are weak"),
        (pyreg.random_effects, "y ~ d + x", {"entity": "g"}, "each g being unrelated"),
        (pyreg.prais_winsten, "y ~ d + x", {"consecutive": True}, "the data's own units"),
    ],
)
def test_each_estimator_says_what_it_rests_on(estimator, formula, options, phrase):
    fit = estimator(formula, DATA, **options)
    found, moved = pyreg.interpret(fit), pyreg.change(fit, {"x": 1})
    assert found["x"].effect == moved.estimate == fit.coef["x"]
    assert moved.se == pytest.approx(fit.se["x"])
    for result in found, moved, pyreg.predictions(fit, {"x": 3, "d": 0}):
        assert phrase in words(result)
        assert "kind=" not in words(result)


def test_a_nonlinear_fit_predicts_but_has_no_sentences():
    fit = pyreg.nls("y ~ a*x^b", DATA, start={"a": 4, "b": 0.1})
    table = pyreg.predictions(fit, {"x": [3, 30]})
    assert table.prediction_interval == fit.interval({"x": [3, 30]}, "prediction")
    assert table.outside == [[], ["x"]]
    with pytest.raises(PyregError, match="Use predictions"):
        pyreg.interpret(fit)
    with pytest.raises(PyregError, match="Use predictions"):
        pyreg.change(fit, {"x": 1})


def test_predictions_as_csv_keep_their_digits():
    table = pyreg.predictions(ols("y ~ x", DATA), {"x": 3})
    _, row = table.to_csv().splitlines()
    expected = [3, *table.predicted, *table.mean_interval[0], *table.prediction_interval[0]]
    assert list(map(float, row.split(","))) == expected


def test_standardized_coefficients_are_those_of_a_fit_on_z_scores():
    def z_scores(values):
        mean, spread = pyreg.mean(values), pyreg.stdev(values)
        return [(value - mean) / spread for value in values]

    scored = ols("y ~ 0 + x + z + d", {name: z_scores(DATA[name]) for name in "yxzd"})
    assert dict(pyreg.standardized(ols("y ~ x + z + d", DATA))) == pytest.approx(dict(scored.coef))
    accumulator = pyreg.Accumulator("y ~ x + z + d")
    accumulator.add(DATA)
    assert dict(pyreg.standardized(accumulator.fit())) == pytest.approx(dict(scored.coef))
    with pytest.raises(PyregError, match="marginal_effects"):
        pyreg.standardized(pyreg.logit("won ~ x", DATA))


def test_a_weight_standardizes_as_so_many_copies_of_its_row():
    copies = {name: [] for name in "yxz"}
    for row, count in enumerate(DATA["count"]):
        for name, column in copies.items():
            column += [DATA[name][row]] * count
    weighted = pyreg.standardized(ols("y ~ x + z", DATA, weights="count"))
    assert dict(weighted) == dict(pyreg.standardized(ols("y ~ x + z", copies)))


def test_the_commands(capsys):
    def printed(command, *arguments):
        assert main([command, "example:grunfeld", formula, *arguments, "--format", "json"]) == 0
        return json.loads(capsys.readouterr().out)

    formula = "log(invest) ~ log(value) + capital + capital^2"
    fit = ols(formula, "example:grunfeld")
    expected = pyreg.change(fit, {"value": "10%", "capital": -5}, {"capital": 90}, 0.9)
    found = printed("change", "value=10%", "capital=-5", "--at", "capital=90", "--level", "0.9")
    assert found == json.loads(json.dumps(expected.to_dict()))
    assert printed("fit", "--standardized")["standardized"] == dict(pyreg.standardized(fit))
    assert main(["change", "example:grunfeld", formula, "capital=1"]) == 2
    assert "--at" in capsys.readouterr().err
