"""The floats of `ols` against exact arithmetic, and what counts as collinear or as an exact fit."""

import math
import random
from array import array
from fractions import Fraction

import pytest
from hypothesis import assume, given, settings, strategies as st

import pyreg
from pyreg import CollinearityError, PyregError
from pyreg.exact import square_root
from pyreg.inference import coefficient_covariance
from pyreg.least_squares import least_squares
from pyreg.moments import sums_of_products, with_intercept


def within_an_ulp(value, exact):
    return abs(Fraction(value) - exact) <= (math.ulp(value) if exact else 0)


def assert_floats_match_exact(fit, X, y):
    """The oracle is the core on Fractions, given the data directly."""
    oracle = least_squares(sums_of_products(X, y))
    assert tuple(fit.exact.coef.values()) == oracle.b
    assert fit.exact.residual_ss == oracle.residual_ss
    assert all(map(within_an_ulp, fit.coef.values(), oracle.b))
    if fit.residual_ss or not oracle.residual_ss:  # not an exact fit up to rounding
        errors = map(square_root, coefficient_covariance(oracle).diagonal)
        assert all(map(within_an_ulp, fit.se.values(), errors))
        for name in ["total_ss", "explained_ss", "residual_ss"] + ["r2"] * bool(fit.total_ss):
            assert within_an_ulp(getattr(fit, name), getattr(fit.exact, name)), name


def fit_or_discard(formula, data):
    try:
        return pyreg.ols(formula, data, totals="keep")  # a drawn row may be the sum of the others
    except CollinearityError:
        assume(False)


@st.composite
def columns(draw, n):
    """Floats, whole numbers or text, at any scale and far from the origin."""
    values = draw(st.lists(st.integers(-50, 50), min_size=n, max_size=n))
    offset = draw(st.sampled_from([0, 0, 10**3, 10**9]))
    power = draw(st.sampled_from([0, 0, -1, -60, 60]))
    form = draw(st.sampled_from([lambda v: v / 7 * 10.0**power, lambda v: f"{v}e{power}", int]))
    return [form(offset + value) for value in values]


@settings(max_examples=150)
@given(st.data(), st.integers(1, 3), st.integers(1, 6))
def test_badly_scaled_fits_are_within_an_ulp(data, k, spare):
    y, *xs = (data.draw(columns(k + 1 + spare)) for _ in range(k + 1))
    fit = fit_or_discard("y ~ .", {"y": y, **{f"x{j}": x for j, x in enumerate(xs)}})
    assert_floats_match_exact(fit, with_intercept(*xs), y)


@given(
    st.sampled_from([0, 10**4, 10**12]),
    st.integers(2, 7),
    st.lists(st.integers(-9, 9), min_size=10, max_size=10),
)
def test_polynomials_in_large_integers_are_fitted_within_an_ulp(origin, degree, y):
    x = range(origin, origin + 10)
    fit = pyreg.ols("y ~ " + " + ".join(f"x^{d}" for d in range(1, degree + 1)), {"x": x, "y": y})
    assert_floats_match_exact(
        fit, with_intercept(*([v**d for v in x] for d in range(1, degree + 1))), y
    )


@given(columns(6), columns(6))
def test_the_courses_identities_hold_with_equality(x, y):
    exact = fit_or_discard("y ~ x", {"x": x, "y": y}).exact
    x_bar, y_bar = (sum(map(Fraction, column)) / 6 for column in (x, y))
    assert sum(exact.residuals) == 0
    assert sum(e * e for e in exact.residuals) == exact.residual_ss
    assert exact.total_ss == sum((f - y_bar) ** 2 for f in exact.fitted) + exact.residual_ss
    assert exact.coef["Intercept"] + exact.coef["x"] * x_bar == y_bar


def test_a_true_zero_is_zero_and_a_tiny_value_is_not():
    x = [Fraction(v, 3) for v in (1, 2, 3, 4, 5)]
    flat = pyreg.ols("y ~ x", {"x": x, "y": [4, 1, 0, 1, 4]})
    assert (flat.coef["x"], flat.explained_ss, flat.r2, flat.f, flat.t["x"]) == (0, 0, 0, 0, 0)
    y = [v + w / 10**90 for v, w in zip([4, 1, 0, 1, 4], x)]
    tilted = pyreg.ols("y ~ x", {"x": x, "y": y})
    assert tilted.coef["x"] == 1e-90
    assert_floats_match_exact(tilted, with_intercept(x), y)


def test_a_row_with_its_own_dummy_has_a_residual_of_zero():
    data = {"y": [0.3, 1.1, 0.2, 2.9, 0.0], "x": [1.1, 2.3, 0.7, 4.1, 3.3], "d": [0, 0, 0, 0, 1]}
    fit = pyreg.ols("y ~ x + d", data)
    assert fit.residuals[4] == fit.fitted[4] == 0


@pytest.mark.parametrize("scale", [1e-300, 1e300])
def test_extreme_scales_give_right_results_or_say_what_does_not_fit(scale):
    x, y = [1.0, 2.0, 4.0, 7.0], [2.0, 3.0, 9.0, 11.0]
    usual = pyreg.ols("y ~ x", {"x": x, "y": y}, cov="HC3")
    fit = pyreg.ols("y ~ x", {"x": [v * scale for v in x], "y": [v * scale for v in y]}, cov="HC3")
    assert (fit.coef["x"], fit.se["x"], fit.f) == pytest.approx(
        (usual.coef["x"], usual.se["x"], usual.f), rel=1e-14
    )
    assert "Intercept" in str(fit)
    with pytest.raises(PyregError, match="other units"):
        _ = fit.residual_ss
    with pytest.raises(PyregError, match="other units"):
        pyreg.ols("y ~ x", {"x": [v * scale for v in x], "y": [v / scale for v in y]})


RANDOM = random.Random(1)
A, B, Y = ([RANDOM.uniform(1, 9) for _ in range(30)] for _ in range(3))


@pytest.mark.parametrize(
    ("formula", "c", "words"),
    [
        ("a + b + c", [2 * a - b / 3 + 1 for a, b in zip(A, B)], "c = 1 + 2 a - 0.33333333 b"),
        ("a + b + c", [f"{a + b:.15g}" for a, b in zip(A, B)], "c = a + b"),
        ("log(a) + log(b) + log(c)", [a * b for a, b in zip(A, B)], "log(c) = log(a) + log(b)"),
        ("log(a) + log10(a)", A, "log10(a) = 0.43429448 log(a)"),
        ("a + b + I(a - 2*b)", A, "I(a - 2*b) = a - 2 b in every row, so"),
        ("a + a^2 + c", [(a - 5) ** 2 for a in A], "c = 25 - 10 a + a^2"),
        ("a + c", [a + 1e9 for a in A], "up to rounding"),
        ("I(a/b) + c", [a / b * 100 for a, b in zip(A, B)], "c = 100 I(a/b)"),
        ("a + c", [0] * 30, "c does not vary"),
        ("a + c", [0.3, 0.1 + 0.2] * 15, "c does not vary"),
    ],
)
def test_dependence_up_to_rounding_is_refused_and_written_out(formula, c, words):
    with pytest.raises(CollinearityError) as refusal:
        pyreg.ols(f"y ~ {formula}", {"y": Y, "a": A, "b": B, "c": c})
    assert words in str(refusal.value)


def test_rounding_in_x_cannot_make_its_powers_collinear():
    fit = pyreg.ols("y ~ x + x^2 + x^3 + x^4", {"y": Y, "x": [1e6 + a for a in A]})
    assert within_an_ulp(fit.coef["x^4"], fit.exact.coef["x^4"])


def test_text_dependent_to_seven_digits_is_named_in_the_printout():
    columns = {"a": A, "b": B, "c": [a + b for a, b in zip(A, B)], "y": Y}
    fit = pyreg.ols(
        "y ~ a + b + c", {k: [f"{v:.7g}" for v in column] for k, column in columns.items()}
    )
    assert "7 digits: a, b and c" in str(fit)


@pytest.mark.parametrize(
    ("formula", "y"),
    [
        ("y ~ a + a^2", [0.7 * a + 0.1 for a in A]),
        ("y ~ a + b", [f"{a / 3 - b:.15g}" for a, b in zip(A, B)]),
        ("log(y) ~ log(a) + log(b)", [3 * a**0.3 * b**0.7 for a, b in zip(A, B)]),
    ],
)
@pytest.mark.parametrize("options", [{}, {"cov": "HC1"}])
def test_residuals_within_rounding_make_an_exact_fit(formula, y, options):
    fit = pyreg.ols(formula, {"y": y, "a": A, "b": B}, **options)
    assert all(map(math.isnan, [*fit.t.values(), *fit.p.values()]))
    assert (fit.f, fit.r2, fit.sigma, set(fit.residuals)) == (math.inf, 1, 0, {0})
    assert "exact fit" in str(fit)
    with pytest.raises(PyregError, match="exact"):
        fit.test(next(iter(fit.coef)))


def test_a_constant_response_has_no_r_squared():
    fit = pyreg.ols("y ~ a", {"y": [0.3, 0.1 + 0.2] * 15, "a": A})
    assert math.isnan(fit.r2) and math.isnan(fit.f)
    assert "nan" not in str(fit)


def test_a_wide_model_of_dummies_is_solved_in_another_order_to_the_same_bits():
    data = {"g": [i % 45 for i in range(120)], "x": (A + B) * 2, "y": Y * 4}
    fit, absorbed = pyreg.ols("y ~ x + C(g)", data), pyreg.ols("y ~ x", data, absorb="g")
    assert all(map(within_an_ulp, fit.coef.values(), fit.exact.coef.values()))
    assert (fit.coef["x"], fit.se["x"]) == (absorbed.coef["x"], absorbed.se["x"])
    with pytest.raises(CollinearityError, match=r"C\(g\)\[2\] = I\(g == 2\) in every row"):
        pyreg.ols("y ~ x + I(g == 2) + C(g)", data)


def single(values):
    return array("f", values)


def test_a_wide_range_does_not_blur_a_sum_that_is_divided_or_logged():
    sales = single([12.5, 80.1, 950.3, 4.1e4, 7.7e5, 2.3e7, 5.1e8])
    data = {"s": sales, "c": single([10.1, 75.2, 700.9, 3.9e4, 5.1e5, 2.2e7, 4.1e8]), "y": Y[:7]}
    for formula in ["(s - c)/s ~ y", "y ~ log(1 + s)", "y ~ I(diff(s)/lag(s))"]:
        fit = pyreg.ols(formula, data, consecutive=True)
        assert fit.residual_ss == float(fit.exact.residual_ss) > 0


def test_a_float_computed_with_a_cancelling_offset_is_still_dependent():
    years = range(1990, 2020)
    data = {"y": Y, "year": years, "u": [0.1 * year - 200 for year in years]}
    assert pyreg.ols("u ~ year + year^2", data).sigma == 0
    for formula in ["y ~ year + u", "y ~ u + year"]:
        with pytest.raises(CollinearityError, match="up to rounding"):
            pyreg.ols(formula, data)


def test_floats_that_passed_through_fifteen_digits_are_still_dependent():
    with pytest.raises(CollinearityError, match="up to rounding"):
        pyreg.ols("y ~ a + u", {"y": Y, "a": A, "u": [float(f"{a / 7 + 1000:.15g}") for a in A]})


def test_single_precision_is_compared_in_single_precision():
    data = {"y": Y[:8], "u": single([0.1, 0.2, 0.3, 0.4] * 2)}
    assert pyreg.ols("y ~ u", data, where="u <= 0.3").n == 6


@pytest.mark.parametrize("seed", range(6))
def test_leverage_one_is_found_in_a_wide_model(seed):
    draw = random.Random(seed)
    data = {"g": [i % 45 for i in range(90)] + [99], "y": [*Y, *A, *B, 1]}
    data["year"] = [draw.randint(1990, 2020) for _ in range(91)]
    with pytest.raises(PyregError, match="leverage 1"):
        pyreg.ols("y ~ year + year^2 + C(g)", data, cov="HC3")
    rows = pyreg.influence(pyreg.ols("y ~ year + year^2 + C(g)", data))
    assert [row for row, cook in enumerate(rows.cooks_distance) if math.isnan(cook)] == [90]
