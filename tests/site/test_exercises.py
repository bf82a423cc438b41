"""Each exercise's answer follows from its chapter and passes the check, and no slip does."""

import re
from fractions import Fraction as F
from pathlib import Path

import pytest

from docs.site.in_browser import marking
from docs.site.in_browser.questions import EXERCISES, Blank, Code, Pencil
from pyreg import descriptive, inference, special
from pyreg.distributions import ChiSquared, FisherF, StudentT
from pyreg.elimination import determinant, rank, solve
from pyreg.exact import exact, ratio
from pyreg.least_squares import (
    Estimate,
    coefficients,
    fitted_values,
    least_squares,
    residual_ss_at,
    residuals,
)
from pyreg.matrix import Matrix, quadratic_form
from pyreg.moments import sums_of_products, with_intercept
from pyreg.simple import simple_regression
from pyreg.variation import Variation

ROOT = Path(__file__).resolve().parents[2]
HOURS, POINTS = [1, 2, 3, 6], [2, 1, 5, 4]


def each(kind):
    return pytest.mark.parametrize(
        ("chapter", "place", "exercise"),
        [
            pytest.param(chapter, place, exercise, id=exercise.title)
            for chapter, exercises in EXERCISES.items()
            for place, exercise in enumerate(exercises)
            if isinstance(exercise, kind)
        ],
    )


def derivation(exercise):
    """The function below that is named after the exercise."""
    return globals()["_".join(re.findall("[a-z0-9]+", exercise.title.lower()))]


def test_each_chapter_of_part_one_has_some_by_pencil_and_some_in_code():
    part_one = re.findall(
        r"\(\.\./pyreg/(\w+)\.py\)", (ROOT / "docs/reading.md").read_text("utf-8")
    )
    assert list(EXERCISES) == part_one
    for exercises in EXERCISES.values():
        assert len(exercises) in (2, 3)
        assert set(map(type, exercises)) == {Pencil, Code}


@each(Code)
def test_code_imports_no_later_chapter(chapter, place, exercise):
    taught = list(EXERCISES)[: list(EXERCISES).index(chapter) + 1]
    assert set(re.findall(r"from pyreg\.(\w+)", exercise.source(exercise.body))) <= set(taught)


@each(Pencil)
def test_the_numbers_that_the_chapter_gives_pass(chapter, place, exercise):
    typed = [f"{v:.12f}" if isinstance(v, float) else str(v) for v in derivation(exercise)()]
    verdicts = marking.pencil(chapter, place, typed)
    assert [verdict["right"] for verdict in verdicts] == [True] * len(exercise.blanks)


@each(Pencil)
def test_the_worked_answer_passes_and_each_slip_gets_its_hint(chapter, place, exercise):
    for blank in exercise.blanks:
        assert blank.answer.replace("-", "−") in exercise.worked
        assert marking.mark_blank(blank, blank.answer)["right"]
        assert blank.slips
        for slip, hint in blank.slips.items():
            assert marking.mark_blank(blank, slip) == marking.verdict(False, hint)


@each(Code)
def test_the_worked_code_passes_and_each_slip_gets_its_hint(chapter, place, exercise):
    assert marking.code(chapter, place, exercise.source(exercise.body))["right"]
    assert not marking.code(chapter, place, exercise.source("return ..."))["right"]
    assert exercise.slips
    for body, hint in exercise.slips.items():
        verdict = marking.code(chapter, place, exercise.source(body))
        assert (verdict["right"], verdict["message"]) == (False, hint)


@each(Code)
def test_the_worked_code_agrees_with_the_chapter(chapter, place, exercise):
    names = {}
    exec(exercise.source(exercise.body), names)
    mine, chapters = derivation(exercise)(names[exercise.calls[0].split("(")[0]])
    assert mine == chapters


@pytest.mark.parametrize("typed", ["-1/4", "−1/4", " − 2 / 8 ", "-0.25", "-.250", "1/-4", "-.5/2"])
def test_a_number_means_what_it_spells(typed):
    assert marking.mark_blank(Blank("", "-1/4", {}), typed)["right"]


@pytest.mark.parametrize(
    "typed",
    ["", "0.83", "0.8333333333333334", "-5/6", "5/0", "5/6/1", "5,6", "1e999999999", "9" * 5000],
    ids=lambda typed: typed[:20],
)
def test_no_other_text_passes(typed):
    assert not marking.mark_blank(Blank("", "5/6", {}), typed)["right"]


def test_a_rounded_slip_is_still_named():
    assert marking.mark_blank(Blank("", "3", {"30/13": "hint"}), "2.31")["message"] == "hint"


def test_a_rounded_answer_may_have_more_decimals_but_not_fewer():
    blank = Blank("", "9.21", {}, decimals=2)
    verdicts = [marking.mark_blank(blank, typed)["right"] for typed in ("9.2103", "9.2", "9.22")]
    assert verdicts == [True, False, False]


def test_code_that_rounds_fails_and_other_exact_code_passes():
    source = (
        "from fractions import Fraction\n"
        "def slope_through_origin(x, y):\n"
        "    return {}(sum(a * b for a, b in zip(x, y))) / sum(a * a for a in x)"
    )
    assert marking.code("simple", 2, source.format("Fraction"))["right"]
    verdict = marking.code("simple", 2, source.format("int"))
    assert not verdict["right"]
    assert "ratio" in verdict["message"]


@pytest.mark.parametrize(
    ("body", "shown"),
    [
        ("print('so far')\nreturn 1 / 0", "so far\nreturn 1 / 0\nZeroDivisionError"),
        ("return (", "SyntaxError"),
        ("while True: print('again')", "cut off"),
        ("raise SystemExit", "SystemExit"),
        ("return 'text'", "'text'"),
        ("return [1, 2]", r"\[1, 2\]"),
        ("return 10**400", "give 3"),
    ],
)
def test_broken_code_is_told_what_happened(body, shown):
    verdict = marking.code("simple", 2, EXERCISES["simple"][2].source(body))
    assert not verdict["right"]
    assert re.search(shown, verdict["details"])


# The answers by pencil, from the chapters' functions. Where a question gives only sums, these
# start from data that have them.


def a_small_computer():
    stored = ratio(round(64 * exact(["0.1"])[0]), 64)
    return stored, 1 - 10 * stored


def round_once():
    a, b = ratio(5, 7), ratio(2, 3)
    return ratio(1, a - b), ratio(1, round(a, 2) - round(b, 2))


def four_students():
    return descriptive.covariance(HOURS, POINTS), descriptive.correlation(HOURS, POINTS).r2


def a_change_of_units():
    def summary(x, sales=(4, 12, 8)):
        r = descriptive.correlation(x, sales).r
        return descriptive.variance(x), descriptive.covariance(x, sales), r

    celsius = [10, 15, 20]
    assert summary(celsius) == (25, 10, 0.5)
    return summary([32 + F(9, 5) * degrees for degrees in celsius])


def a_line_by_hand():
    line = simple_regression(HOURS, POINTS)
    return line.slope, line.intercept, POINTS[-1] - line.at(HOURS[-1])


def two_lost_residuals():
    x, y = [1, 2, 3, 5], [5, 4, F(9, 2), F(25, 2)]
    e = [y_i - simple_regression(x, y).at(x_i) for x_i, y_i in zip(x, y)]
    assert e[:2] == [2, -1]
    return e[2:]


def a_matrix_that_counts():
    X = Matrix([[1, 1]] * 4 + [[1, 0]] * 6)
    return (X.T @ X)[1, 1], *(X.T @ ([15] * 4 + [10] * 6))


def the_safest_mixture():
    A = Matrix([[4, -1], [-1, 9]])
    shares = [F(i, 390) for i in range(391)]
    return quadratic_form(A, [2, 1]), min(shares, key=lambda c: quadratic_form(A, [c, 1 - c]))


def two_equations():
    A = Matrix([[2, 4], [4, 11]])
    return *solve(A, [3, 8]), determinant(A)


def a_column_that_adds_nothing():
    ranks = {c: rank(Matrix.from_columns([[1, 1, 1], [1, 2, 4], [5, 8, c]])) for c in range(30)}
    [c] = (c for c in ranks if ranks[c] < 3)
    return c, ranks[c]


def without_the_data():
    x, y = range(5), [2, 1, 4, 3, 5]
    assert sums_of_products(with_intercept(x), y) == (5, Matrix([[5, 10], [10, 30]]), (15, 38), 55)
    return descriptive.mean(x), descriptive.deviation_products(x, x), simple_regression(x, y).slope


def mending_a_typo():
    sums = sums_of_products(with_intercept(range(5)), [2, 1, 4, 3, 3])
    return sums.Xty[1], sums.yty


def two_regressors():
    X = with_intercept([1, 1, -1, -1, 0, 0], [1, 0, 0, -1, 0, 0])
    sums = sums_of_products(X, [4, 5, 0, 1, 1, 1])
    assert sums == (6, Matrix([[6, 0, 0], [0, 4, 2], [0, 2, 2]]), (12, 8, 3), 44)
    fit = least_squares(sums)
    return *fit.b[1:], fit.residual_ss


def three_regions():
    wages = [9, 11, 12, 14, 16, 7, 8, 9, 10, 11]
    north, south, west = ([int(r == region) for r in "nnssswwwww"] for region in "nsw")
    b = coefficients(with_intercept(south, west), wages)
    return b[0], b[1], coefficients(with_intercept(south, north), wages)[1]


def a_table_from_two_sums():
    table = Variation(120, 30, df_model=2, df_residual=10)
    return table.r2, table.error_variance, table.adj_r2, table.f


def earning_a_place():
    tables = (Variation(120, left, df_model=3, df_residual=9) for left in range(31))
    [table] = (table for table in tables if table.adj_r2 == Variation(120, 30, 2, 10).adj_r2)
    return table.residual_ss, table.r2


def lentz(first, pairs):
    """The chapter's routine, on floats, and the short fraction that its result stands for."""
    value = special.continued_fraction(float(first), iter(pairs))
    return F(value).limit_denominator(10_000)


def closing_in_on_2():
    value = lentz(1, [(1, 2)] * 3)
    return value, value**2 - 2


def an_area_that_you_can_draw():
    # With a = b = 1 the density is flat, and the area below x is x.
    return special.incomplete_beta(1.0, 1.0, 3.0).below, special.incomplete_beta(
        2.0, 1.0, 3.0
    ).above


def two_lines_of_a_table():
    t = StudentT(10)
    high, low = t.isf(0.1), -t.isf(0.025)
    assert (round(high, 3), round(low, 3)) == (1.372, -2.228)
    return t.cdf(high) - t.cdf(low), FisherF(1, 10).sf(low**2)


def tails_that_have_a_formula():
    return FisherF(2, 2).isf(0.05), ChiSquared(2).isf(0.01)


def a_test_and_an_interval():
    fit = Estimate([0, F("2.2")], Matrix([[F(1, 12), 0], [0, F(1, 20)]]), 50, df_residual=10)
    variance = inference.coefficient_covariance(fit)[1, 1]
    t = inference.t_test(fit.b[1], variance, 10, null=1).statistic
    c = inference.critical_t(10, 0.95)
    [(low, _)] = inference.confidence_intervals([fit.b[1]], [variance], c)
    return inference.standard_error(variance), t, low


def are_two_slopes_equal():
    V, R = Matrix([[4, F(3, 2)], [F(3, 2), 3]]), Matrix([[1, -1]])
    variance = inference.covariance_of_combinations(V, R)[0, 0]
    return variance, inference.wald_statistic([5, 2], V, R, [0])


# The answers in code: what the worked function gives, and what the chapter's own do.


def growth_exactly(percent_change):
    old, new = exact(["0.7", "0.9"])
    return old * (1 + percent_change("0.7", "0.9") / 100), new


def the_spread_of_a_difference(variance_of_difference):
    known = *map(descriptive.variance, (HOURS, POINTS)), descriptive.covariance(HOURS, POINTS)
    differences = [x - y for x, y in zip(HOURS, POINTS)]
    return variance_of_difference(*known), descriptive.variance(differences)


def a_line_through_the_origin(slope_through_origin):
    return slope_through_origin(HOURS, POINTS), coefficients([HOURS], POINTS)[0]


def a_matrix_that_subtracts_the_mean(centring):
    return list(centring(4) @ POINTS), [y - descriptive.mean(POINTS) for y in POINTS]


def a_parabola_through_three_points(parabola):
    x, y = [1, 2, 5], [3, -1, 4]
    X = with_intercept(x, [1, 4, 25])
    return list(residuals(y, fitted_values(X, parabola(x, y)))), [0, 0, 0]


def a_raise_for_everyone(raised):
    X = with_intercept(HOURS)
    new = raised(sums_of_products(X, POINTS), 7)
    return new._replace(Xty=tuple(new.Xty)), sums_of_products(X, [y + 7 for y in POINTS])


def the_cost_of_missing_the_minimum(extra_ss):
    sums = sums_of_products(with_intercept(HOURS), POINTS)
    fit = least_squares(sums)
    missed = residual_ss_at(sums, [fit.b[0] + 2, fit.b[1] - 3])
    return extra_ss(sums.XtX, [2, -3]), missed - fit.residual_ss


def f_from_r(f_from_r2):
    table = Variation(97, 31, df_model=3, df_residual=16)
    return f_from_r2(table.r2, n=20, k=3), table.f


def from_the_bottom_up(finite_fraction):
    pairs = [(4, 1), (1, 3), (4, 5)]
    return finite_fraction(2, pairs), lentz(2, pairs)


def both_tails(worked):
    return worked(-3, df=7), pytest.approx(FisherF(1, 7).sf(9), rel=1e-12)


def where_the_line_is_surest(surest_x):
    fit = least_squares(sums_of_products(with_intercept(HOURS), POINTS))
    V = inference.coefficient_covariance(fit)
    x = [F(i, 4) for i in range(30)]
    variances = list(inference.mean_variances(V, with_intercept(x)))
    return surest_x(V), x[variances.index(min(variances))]
