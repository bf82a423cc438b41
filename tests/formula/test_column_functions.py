"""missing(), ifelse(), min(), max(), mean() and sd(), which make columns and choose rows."""

import statistics

import pytest

import pyreg

DATA = {
    "x": [1, 3, None, 0, 8, 6],
    "y": [2, 1, 5, 4, 9, 7],
    "g": ["a", "a", "a", "b", "b", None],
}


def column(expression, **options):
    return list(pyreg.derive(DATA, new=expression, **options)["new"])


@pytest.mark.parametrize(
    "expression, expected",
    [
        ("missing(x)", [0, 0, 1, 0, 0, 0]),
        ("missing(g) or missing(lag(x))", [1, 0, 0, 1, 0, 1]),
        ("ifelse(missing(x), -1, x)", [1, 3, -1, 0, 8, 6]),
        ("ifelse(x > 0, 24 / x, 0)", [24, 8, None, 0, 3, 4]),
        ("ifelse(y > 4, x, 0.5)", [0.5, 0.5, None, 0.5, 8, 6]),
        ("lag(ifelse(y > 4, x, 0.5))", [None, 0.5, 0.5, None, 0.5, 8]),
        ("ifelse(y > 99, x, ifelse(g == 'a', 1, 2))", [1, 1, 1, 2, 2, None]),
        ("min(max(x, 0.5), y)", [1, 1, None, 0.5, 8, 6]),
        ("mean(x)", [3.6] * 6),
        ("mean(x, by=g)", [2, 2, 2, 4, 4, None]),
        ("max(x, by=g) - min(x)", [3, 3, 3, 8, 8, None]),
        ("lag(x - mean(x, by=g))", [None, -1, 1, None, -4, 4]),
        ("ifelse(missing(x), mean(x), x)", [1, 3, 3.6, 0, 8, 6]),
        ("sd(x)", [statistics.stdev([1, 3, 0, 8, 6])] * 6),
        ("sd(x, by=y)", [None] * 6),
    ],
)
def test_each_function_by_hand(expression, expected):
    assert column(expression, consecutive=True) == expected


def test_a_summary_is_of_the_rows_that_pass_but_inside_where_of_all():
    assert column("mean(y)", where="g == 'b'") == [None, None, None, 6.5, 6.5, None]
    assert column("y > mean(y)", where="y > mean(y)") == [None, None, 0, None, 1, 0]
    for where in ("y < 9 and y < max(y)", "y < max(y) and y < 9"):
        assert pyreg.ols("y ~ 1", DATA, where=where).n == 5


def test_a_summary_in_where_sees_every_block_of_a_long_file(tmp_path):
    path = tmp_path / "long.csv"
    path.write_text("y,x\n" + "".join(f"{i % 7},{i}.25\n" for i in range(100_000)))
    assert pyreg.ols("y ~ x", path, where="x < max(x)").dropped == (99_999,)
    with pytest.raises(pyreg.PyregError, match="need them together"):
        pyreg.ols("y ~ x", path, where="x < max(x)", workers=2)


def test_missing_gives_two_models_the_same_rows():
    smaller = pyreg.ols("y ~ 1", DATA, where="not missing(x)")
    larger = pyreg.ols("y ~ x", DATA)
    assert pyreg.f_test(smaller, larger).statistic == pytest.approx(larger.f)


def test_weights_can_be_kept_from_zero_but_not_depend_on_other_rows():
    by_hand = {**DATA, "w": [1, 3, None, 0.5, 8, 6]}
    clamped = pyreg.ols("y ~ x", DATA, weights="max(x, 0.5)")
    assert clamped.coef == pyreg.ols("y ~ x", by_hand, weights="w").coef
    with pytest.raises(pyreg.FormulaError, match="derive"):
        pyreg.ols("y ~ x", DATA, weights="y / mean(y)")


@pytest.mark.parametrize("term", ["I(x - mean(x))", "max(x, 2)", "I(row() == 2)", "missing(x)"])
def test_a_term_is_sent_to_derive(term):
    with pytest.raises(pyreg.FormulaError, match="Make the variable with derive"):
        pyreg.ols(f"y ~ {term}", DATA)


def test_a_centred_column_is_still_found_collinear_with_its_source():
    table = pyreg.derive("example:engel", centred="log(income) - mean(log(income))")
    with pytest.raises(pyreg.CollinearityError):
        pyreg.ols("foodexp ~ log(income) + centred", table)


def test_describe_counts_the_rows_that_meet_a_condition():
    described = pyreg.describe(DATA, ["y", "x > 2"], by="g")
    assert [described[g].true_in for g in "ab"] == [{"x > 2": 1}, {"x > 2": 1}]
    assert described.to_dict()["a"]["x > 2"]["true_in"] == 1
    assert "True in" in str(described)
    assert "True in" not in str(pyreg.describe(DATA, "y"))
