"""describe and correlations, held to the standard library's statistics."""

import json
import math
import statistics

import pytest

import pyreg
from pyreg.cli.main import main

DATA = {
    "wage": [3.5, 12.25, None, 8.0, 5.75, 20.0, 9.5, 4.0],
    "educ": [8, 16, 12, 12, 10, 18, None, 9],
    "female": [1, 0, 1, 0, 1, 0, 1, None],
    "home region": ["s", "n", "n", "w", "s", None, "s", "n"],
    "size": [10, 9, 10, 9, 100, 100, 9, 10],
}
ROWS = [dict(zip(DATA, row)) for row in zip(*DATA.values())]


def summary(values, missing):
    spread = statistics.stdev(values)
    middle = statistics.median(values)
    found = len(values), missing, statistics.mean(values), spread, min(values), middle, max(values)
    return pytest.approx(found, rel=1e-15)


def test_each_expression_has_its_own_rows_among_those_that_pass():
    found = pyreg.describe(
        DATA, ["log(wage)", "EDUC", "educ > 10"], where="female == 1 or size < 10"
    )
    assert list(found) == ["log(wage)", "educ", "educ > 10"]
    assert found["log( wage )"] == summary(list(map(math.log, [3.5, 12.25, 8, 5.75, 9.5])), 1)
    assert found["educ"] == summary([8, 16, 12, 12, 10], 1)
    assert found["educ > 10"].mean == 3 / 5
    assert "6 of 8" in str(found)


def test_groups_come_in_the_order_of_their_levels():
    groups = pyreg.describe(DATA, by="size")
    assert list(groups) == ["9", "10", "100"] and "size" not in groups[9]
    for level in groups:
        alone = pyreg.describe(DATA, ["wage", "educ", "home region"], where=f"size == {level}")
        assert groups[level]["wage"] == alone["wage"] and groups[level].counts == alone.counts
    assert groups[10]["wage"] == summary([3.5, 4.0], 1)


def test_groups_of_two_variables_and_rows_that_are_in_none():
    groups = pyreg.describe(DATA, "educ", by=["female", "size < 50"])
    assert list(groups) == [("0", "0"), ("0", "1"), ("1", "0"), ("1", "1")]
    assert groups[0, True]["educ"] == summary([16, 12], 0)
    assert json.loads(groups.to_json())["0"]["1"]["educ"]["mean"] == 14
    assert "1 row left out" in str(groups)
    assert (2, 2) not in groups


def test_a_column_of_bools_groups_by_true_and_false():
    assert pyreg.describe({"x": [1, 2, 4], "b": [True, False, True]}, by="b")[True]["x"].n == 2


def test_a_category_is_counted():
    found = pyreg.describe(DATA, ["home region", "C(size)"])
    assert found.counts == {
        "home region": {"n": 3, "s": 3, "w": 1},
        "C(size)": {"9": 3, "10": 3, "100": 2},
    }
    lines = [line.split()[2:] for line in str(found).splitlines()]
    assert ["w", "1", "14.3"] in lines and ["(missing)", "1"] in lines


def test_an_identifier_is_not_printed_level_by_level_unless_it_is_named():
    data = {"name": [f"person {number}" for number in range(30)]}
    assert "30 distinct values" in str(pyreg.describe(data))
    assert "person 29" in str(pyreg.describe(data, "name"))


def test_lags_stay_within_an_entity():
    found = pyreg.describe("example:grunfeld", "diff(invest)", entity="firm", time="year")
    assert found["diff(invest)"][:2] == (11 * 19, 11)


@pytest.mark.parametrize("function", [pyreg.describe, pyreg.correlations])
@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"columns": ["educ", "wge"]}, 'Did you mean "wage"'),
        ({"columns": ["educ", "home regoin"]}, 'Did you mean "home region"'),
        ({"columns": ["educ", "log(female)"]}, 'row 2.*where="female > 0"'),
        ({"where": "size > 500"}, "No row passes"),
        ({"where": "size > 9 or `home region` == 'south'"}, 'no label "south"'),
        ({"were": "size > 9"}, 'Did you mean "where"'),
    ],
)
def test_refusals(function, options, message):
    with pytest.raises(pyreg.PyregError, match=message):
        function(DATA, **options)


def test_each_correlation_uses_the_rows_that_have_both_values():
    found = pyreg.correlations(DATA)
    assert list(found) == ["wage", "educ", "female", "size"]
    for a in found:
        assert list(found[a]) == list(found)
        for b in found:
            pairs = [(row[a], row[b]) for row in ROWS if None not in (row[a], row[b])]
            assert found[a][b] == pytest.approx(statistics.correlation(*zip(*pairs)), rel=1e-14)
            assert found.n[a][b] == len(pairs)
    assert "6 to 8" in str(found) and "home region" in str(found)


def test_a_variable_that_does_not_vary_has_no_correlation():
    found = pyreg.correlations(DATA, ["wage", "2 - wage", "female"], where="female")
    assert found["wage"]["2 - wage"] == -1 and math.isnan(found["wage"]["female"])


def test_the_commands_give_what_the_functions_do(capsys):
    def printed(*words):
        assert main([words[0], "example:macrodata", *words[1:], "--format", "json"]) == 0
        return json.loads(capsys.readouterr().out)

    data, columns = "example:macrodata", ["unemp", "log(cpi)"]
    flags = ["--where", "year > 1970", "--where", "infl > 0 or unemp > 7"]
    where = "year > 1970 and (infl > 0 or unemp > 7)"
    described = pyreg.describe(data, columns, where=where, by=["quarter", "year > 1990"])
    by = ["--by", "quarter, year > 1990"]
    assert printed("describe", *columns, *flags, *by) == described.to_dict()
    correlated = pyreg.correlations(data, columns, where=where)
    assert printed("correlations", *columns, *flags) == correlated.to_dict()
