"""and, or, not and chains of comparisons, in where= and inside I()."""

import itertools

import pytest

import pyreg

PAIRS = list(itertools.product([-1, 0, 2, 5, None], repeat=2)) * 2
DATA = {
    "y": [(7 * row) % 11 for row in range(len(PAIRS))],
    "a": [a for a, _ in PAIRS],
    "b": [b for _, b in PAIRS],
    "d": [row % 2 for row in range(len(PAIRS))],
    "g": ["n", "s", "w", "s", "n", None, "w", "n", "s", "w"] * 5,
}
COMPLETE = [row for row in zip(*DATA.values()) if None not in row]
CONDITIONS = {
    "a > 0 and b > 0": lambda a, b, d, g: a > 0 and b > 0,
    "a > 0 & b > 0": lambda a, b, d, g: a > 0 and b > 0,
    "(a > 0) && (b > 0)": lambda a, b, d, g: a > 0 and b > 0,
    "a > 0 | b > 0 & d == 1": lambda a, b, d, g: a > 0 or (b > 0 and d == 1),
    "(a > 0 OR b > 0) AND d == 1": lambda a, b, d, g: (a > 0 or b > 0) and d == 1,
    "not a > 0 or g == 's'": lambda a, b, d, g: a <= 0 or g == "s",
    "!(a > 0 || b > 0)": lambda a, b, d, g: a <= 0 and b <= 0,
    "~(a + 1 > b) & d": lambda a, b, d, g: a + 1 <= b and d == 1,
    "not d": lambda a, b, d, g: d == 0,
    "-1 < a <= 2": lambda a, b, d, g: -1 < a <= 2,
    "0 <= a < b < 9": lambda a, b, d, g: 0 <= a < b < 9,
    "a > 0 and log(a) < 1": lambda a, b, d, g: a == 2,
    "a <= 0 or log(a) > 1": lambda a, b, d, g: a != 2,
}


def rows_used(data, formula="y ~ 1", **options):
    dropped = set(pyreg.ols(formula, data, **options).dropped)
    return [row for row in range(len(data["y"])) if row not in dropped]


@pytest.mark.parametrize("condition", CONDITIONS)
def test_a_condition_means_what_it_does_in_python(condition):
    data = dict(zip(DATA, zip(*COMPLETE)))
    truths = [int(CONDITIONS[condition](*row[1:])) for row in COMPLETE]
    assert rows_used(data, where=condition) == [row for row, true in enumerate(truths) if true]
    dummy, by_hand = (pyreg.ols(f"y ~ I({x})", data | {"z": truths}) for x in (condition, "z"))
    assert list(dummy.coef.values()) == list(by_hand.coef.values())


def test_a_comma_binds_more_loosely_than_or():
    with_comma = rows_used(DATA, where="a > 0 or b > 0, d == 1")
    assert with_comma == rows_used(DATA, where="(a > 0 or b > 0) and d == 1")


def test_a_missing_value_matters_only_where_the_answer_turns_on_it():
    def pairs(formula="y ~ 1", **options):
        return {PAIRS[row] for row in rows_used(DATA, formula, **options)}

    either = pairs(where="a > 0 or b > 0")
    assert {(2, None), (None, 2)} <= either and not {(0, None), (None, None)} & either
    not_both = pairs(where="not (a > 0 and b > 0)")
    assert {(0, None), (None, 0)} <= not_both and not {(2, None), (None, None)} & not_both
    known = pairs("y ~ I(a > 0 & b > 0)")
    assert set(PAIRS) - known == {(2, None), (5, None), (None, 2), (None, 5), (None, None)}


def test_a_condition_may_be_lagged_and_may_hold_lags():
    data = {"y": [3, 1, 4, 1, 5, 9, 2, 6], "x": [1, 0, 0, 2, 0, 0, 3, 1]}
    assert rows_used(data, where="x > 0 or lag(x) > 0", consecutive=True) == [0, 1, 3, 4, 6, 7]
    assert rows_used(data, where="lag(x == 1 or x == 2)", consecutive=True) == [1, 4]


def test_columns_may_be_called_and_or_and_not():
    data = {"y": DATA["y"], "or": DATA["a"], "and": DATA["b"], "not": DATA["d"]}
    fit = pyreg.ols("y ~ not + or + and", data, where="or > 0 or and > 0")
    expected = pyreg.ols("y ~ d + a + b", DATA, where="a > 0 | b > 0")
    assert list(fit.coef.values()) == list(expected.coef.values())


@pytest.mark.parametrize(
    ("where", "message"),
    [
        ("a", "neither 0 nor 1 in row 1, where a is -1"),
        ("a == 2 or 1", '1 is not a condition.*"x == 1 or x == 2"'),
        ("g == 'n' or 's'", "'s' is not a condition"),
        ("a = 2", "write =="),
        ("a > 0 and", "found the end"),
        ("a > 0 b > 0", '"and", "or"'),
        ("0 < (a > b) < 2", "inside a chain"),
        ([True], "as text"),
    ],
)
def test_what_is_no_condition_is_refused(where, message):
    with pytest.raises(pyreg.PyregError, match=message):
        pyreg.ols("y ~ 1", DATA, where=where)


def test_deeply_nested_conditions_are_each_judged_once():
    condition = "a > 0"
    for _ in range(18):
        condition = f"({condition} | b > 2) == 1"
    assert rows_used(DATA, where=condition) == rows_used(DATA, where="a > 0 | b > 2")
