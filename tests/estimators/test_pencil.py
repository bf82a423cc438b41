"""Fits from typed sums and from printed tables agree with `ols`, or refuse."""

import json
import math
from fractions import Fraction
from itertools import combinations_with_replacement

import pytest
from hypothesis import assume, given, strategies as st

import pyreg
from pyreg import PyregError, from_sums, ols, reported
from pyreg.cli.main import main

DATA = {
    "a": [1, 2, 4, 5, 7, 8, 9, 12],
    "b": [3, 1, 4, 1, 5, 9, 2, 6],
    "y": [2, 7, 1, 8, 9, 8, 11, 15],
}
SIMPLE = {"x": 1700, "y": 1110, "x^2": 322000, "x*y": 205500, "y^2": 132100}
ROW = {"a": 3, "b": 2}


def products(columns):
    pairs = combinations_with_replacement(columns, 2)
    return {f"{b}*{a}": sum(u * v for u, v in zip(columns[a], columns[b])) for a, b in pairs}


def sums_of(columns):
    return {name: sum(column) for name, column in columns.items()} | products(columns)


def table_of(fit, *extras):
    given = {name: getattr(fit, name) for name in extras}
    return reported(fit.formula, coef=[*fit.coef.values()], se=[*fit.se.values()], n=fit.n, **given)


@given(
    st.lists(st.tuples(*[st.integers(-9, 9)] * 3), min_size=5, max_size=9),
    st.sampled_from(["y ~ 1", "y ~ a", "y ~ a + b", "y ~ a + b - 1"]),
)
def test_sums_give_the_fit_of_their_data(rows, formula):
    data, n = dict(zip("aby", zip(*rows))), len(rows)
    try:
        fit = ols(formula, data)
    except pyreg.CollinearityError:
        assume(False)
    means = {name: Fraction(sum(column), n) for name, column in data.items()}
    centred = products({name: [v - means[name] for v in data[name]] for name in data})
    for given_ in {"sums": sums_of(data)}, {"means": means, "centred": centred}:
        assert repr(from_sums(formula, n=n, **given_).to_dict()) == repr(fit.to_dict())
    sums = sums_of(data)
    del sums["y*y"]
    assert from_sums(formula, n=n, sums=sums).coef == pytest.approx(dict(fit.coef), abs=1e-20)


def test_the_slope_is_a_fraction_and_decimals_are_as_spelt():
    fit = from_sums("y ~ x", n=10, sums=SIMPLE)
    assert pyreg.explain(fit).coef["x"] == Fraction(28, 55)
    assert fit.se["x"] == pytest.approx(0.035743, abs=5e-7)
    line = from_sums("y ~ x - 1", n=3, sums={"x²": 0.3, "x:y": 0.1, "y^2": "1/2"})
    assert line.exact.coef["x"] == Fraction(1, 3)


def test_terms_may_be_powers_products_and_functions():
    a, b, y = DATA.values()
    columns = {"a": a, "a^2": [v * v for v in a], "a:log(b)": [u * v for u, v in zip(a, b)], "y": y}
    fit = from_sums("y ~ a + a^2 + a:log(b)", n=8, sums=sums_of(columns))
    assert [*fit.se.values()] == [*ols("y ~ a + a^2 + a:b", DATA).se.values()]


def test_a_line_through_the_origin_needs_no_totals_and_does_not_invent_them():
    fit, truth = from_sums("y ~ a - 1", n=8, sums=products(DATA)), ols("y ~ a - 1", DATA)
    assert fit.to_dict() == truth.to_dict()
    with pytest.raises(PyregError):
        pyreg.standardized(fit)


def test_without_the_squares_of_y_there_are_predictions_but_no_tests():
    sums = sums_of(DATA)
    del sums["y*y"]
    fit = from_sums("y ~ a + b", n=8, sums=sums)
    assert fit.predict(ROW) == ols("y ~ a + b", DATA).predict(ROW)
    assert str(pyreg.explain(fit)) and str(pyreg.interpret(fit)) and str(fit)
    for ask in lambda: fit.se, lambda: fit.r2, lambda: fit.test("a"), fit.conf_int, fit.anova:
        with pytest.raises(PyregError, match=r"y\^2"):
            ask()


@pytest.mark.parametrize("name", ["x", "y", "x^2", "x*y"])
def test_a_missing_sum_is_named(name):
    with pytest.raises(PyregError) as refusal:
        from_sums("y ~ x", n=10, sums={key: SIMPLE[key] for key in SIMPLE if key != name})
    assert f'"{name}"' in str(refusal.value)


@pytest.mark.parametrize(
    ("slip", "shown"),
    [
        ({"x^2": 33000}, "289000"),
        ({"x*y": 215500}, "26800"),
        ({"y*x": 1}, "two"),
        ({"x": "a"}, "a"),
    ],
)
def test_impossible_sums_are_refused_with_their_numbers(slip, shown):
    with pytest.raises(PyregError, match=shown):
        from_sums("y ~ x", n=10, sums=SIMPLE | slip)


def test_sums_that_are_possible_in_pairs_may_be_impossible_together():
    centred = {"a^2": 1, "b^2": 1, "y^2": 1, "a*b": 0, "a*y": 0.8, "b*y": 0.8}
    with pytest.raises(PyregError, match=r"1 < 1\.28"):
        from_sums("y ~ a + b", n=9, means=dict.fromkeys("aby", 0), centred=centred)


@pytest.mark.parametrize("formula", ["y ~ a", "y ~ a + b", "y ~ a + b - 1", "log(y) ~ a*b"])
def test_a_table_gives_what_its_fit_gives(formula):
    def answers(fit):
        slopes = ", ".join(name for name in fit.coef if name != "Intercept")
        return [
            *(*fit.p.values(), *fit.conf_int(0.9)["a"], *fit.predict(ROW)),
            *(fit.adj_r2, fit.f_p, fit.sigma, fit.anova().model.ss),
            *(fit.test("2*a = 1", "less").p, fit.test(slopes).p, pyreg.estimate(fit, "1/a").se),
        ]

    fit = ols(formula, DATA)
    assert answers(table_of(fit, "r2", "residual_ss")) == pytest.approx(answers(fit))


def test_with_one_regressor_t_gives_r2():
    assert table_of(ols("y ~ a", DATA)).r2 == pytest.approx(ols("y ~ a", DATA).r2)


@pytest.mark.parametrize("measure", ["r2", "residual_ss"])
def test_f_test_of_two_tables(measure):
    small, large = ols("y ~ a", DATA), ols("y ~ a*b", DATA)
    expected = pytest.approx(pyreg.f_test(small, large).p)
    assert pyreg.f_test(table_of(small, measure), table_of(large, measure)).p == expected
    assert pyreg.f_test(small, table_of(large, measure)).p == expected
    for other in "y ~ a^2", "log(y) ~ a":
        with pytest.raises(PyregError):
            pyreg.f_test(table_of(ols(other, DATA), measure), table_of(large, measure))


@pytest.mark.parametrize(
    "ask",
    [
        lambda fit: fit.test("a = b"),
        lambda fit: fit.test("a = 1, b = 0"),
        lambda fit: fit.test("Intercept, a"),
        lambda fit: fit.interval(ROW),
        lambda fit: fit.interval(ROW, "prediction"),
        lambda fit: pyreg.estimate(fit, "a / b"),
    ],
)
def test_covariances_are_never_taken_for_zero(ask):
    assert ask(from_sums("y ~ a + b", n=8, sums=sums_of(DATA)))
    with pytest.raises(PyregError, match="covariances"):
        ask(table_of(ols("y ~ a + b", DATA), "r2", "residual_ss"))


@pytest.mark.parametrize(
    "slip",
    [{"coef": [1]}, {"se": [1, 0]}, {"n": 2}, {"n": 9.5}, {"r2": 35}, {"residual_ss": -1}],
)
def test_an_impossible_table_is_refused(slip):
    numbers = {"coef": [1, 2], "se": [1, 1], "n": 9}
    assert reported("y ~ x", **numbers).t["x"] == 2
    with pytest.raises(PyregError):
        reported("y ~ x", **numbers | slip)


def test_numbers_are_not_matched_to_terms_in_an_order_that_was_not_typed():
    assert reported("y ~ a + b + a:b", coef=[1, 2, 3, 4], se=[1] * 4, n=9).coef["b"] == 3
    assert reported("y ~ a:b:c", coef=[1, 2], se=[1, 1], n=9).coef["a:b:c"] == 2
    with pytest.raises(PyregError):
        reported("y ~ a + a:b + b", coef=[1, 2, 3, 4], se=[1] * 4, n=9)


@pytest.mark.parametrize(
    "words",
    [
        ["reported", "y ~ x", "--coef", "-1,2", "--se", "1,0.5", "--test", "x = 1"],
        ["from-sums", "y ~ x", "--means", "x=1,y=1", "--centred", "x^2=4, x*y=8", "--explain"],
    ],
)
def test_the_commands(words, capsys):
    assert main([*words, "--n", "9", "--at", "x=3", "--format", "json"]) == 0
    result = json.loads(capsys.readouterr().out)
    assert result["coef"] == {"Intercept": -1, "x": 2}
    assert result["predictions"]["predicted"] == [5]


def test_a_change_and_a_propensity_are_given_without_their_standard_errors():
    fit = reported("y ~ x + lag(x)", coef=[1, 0.5, 0.25], se=[1, 0.1, 0.1], n=30)
    both = pyreg.change(fit, {"x": 2, "lag(x)": 4})
    assert both.estimate == 2 and math.isnan(both.se) and "covariances" in str(both)
    assert pyreg.change(fit, {"x": 2}).se == 0.2
    meaning = pyreg.interpret(fit)
    assert meaning.long_run == {"x": 0.75} and not meaning.propensities


def test_fits_through_the_origin_must_agree_on_their_sums():
    sums, whole = products(DATA), pyreg.f_test(ols("y ~ a - 1", DATA), ols("y ~ a + b - 1", DATA))
    larger = from_sums("y ~ a + b - 1", n=8, sums=sums)
    test = pyreg.f_test(from_sums("y ~ a - 1", n=8, sums=sums), larger)
    assert test.statistic == pytest.approx(whole.statistic)
    with pytest.raises(PyregError, match="agree"):
        pyreg.f_test(from_sums("y ~ a - 1", n=8, sums=sums | {"a*a": 400}), larger)
