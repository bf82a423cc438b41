"""weights= may be an expression, which gives the same bits as a column of its values."""

import pytest

import pyreg

DATA = {
    "y": [3, 1, 4, 1, 5, 9, 2, 6, 5],
    "x": [2, 7, 1, 8, 2, 8, 1, 8, 3],
    "inc": [3, 7, None, 9, 11, 2, 5, 6, 13],
}
WITH_COLUMN = DATA | {"w": [inc and 1 / inc for inc in DATA["inc"]]}
NEW = {"x": [4, 5], "inc": [3, 10], "w": [1 / 3, 1 / 10]}


def nls(data, weights):
    return pyreg.nls("y ~ a * x^b", data, {"a": 1, "b": 1}, weights=weights)


def ols(data, weights):
    return pyreg.ols("y ~ x", data, weights=weights)


def accumulated(data, weights):
    return pyreg.Accumulator("y ~ x", weights=weights).add(data).fit()


@pytest.mark.parametrize("fit", [ols, nls, accumulated])
def test_an_expression_weights_as_its_column_does(fit):
    found, expected = fit(DATA, "1/Inc"), fit(WITH_COLUMN, "w")
    assert (found.coef, found.se, found.n) == (expected.coef, expected.se, 8)
    new = {"x": NEW["x"], "inc": NEW["inc"]}
    assert found.interval(new, "prediction") == expected.interval(NEW, "prediction")
    assert found.predict({"x": 4}) == expected.predict({"x": 4})
    assert "1/Inc" in str(found)
    with pytest.raises(pyreg.DataError, match='"inc"'):
        found.interval({"x": 4}, "prediction")


def test_a_name_with_signs_in_it_is_still_a_column():
    assert ols(DATA | {"1/inc": DATA["x"]}, "1/inc").coef == ols(DATA, "x").coef


def test_the_dot_keeps_a_column_that_the_weights_only_use():
    assert "inc" in pyreg.ols("y ~ .", DATA, weights="1/inc").coef
    assert "inc" not in pyreg.ols("y ~ .", DATA, weights="inc").coef


def test_weights_may_hold_lags_except_in_an_accumulator():
    fit = pyreg.ols("y ~ x", DATA, weights="lag(x)", consecutive=True)
    assert fit.dropped == (0,)
    [interval] = fit.interval({"x": [9, 4]}, "prediction")[1:]
    by_hand = ols(DATA | {"w": [None, *DATA["x"][:-1]]}, "w")
    assert [interval] == by_hand.interval({"x": 4, "w": 9}, "prediction")
    with pytest.raises(pyreg.PyregError, match="neighbouring rows"):
        accumulated(DATA, "lag(x)")


@pytest.mark.parametrize(
    ("weights", "message"),
    [
        ("inc - 3", "cannot be negative, but inc - 3 is in row 6, where inc is 2"),
        ("1/(x - 1)^2", "undefined in row 3"),
        ("1/income", 'no column "income"'),
        ("1/", "found the end"),
    ],
)
def test_refusals(weights, message):
    with pytest.raises(pyreg.PyregError, match=message):
        ols(DATA, weights)
