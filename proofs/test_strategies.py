"""A sampled check says nothing about data that it never meets. These are met."""

from fractions import Fraction

import pytest
from hypothesis import Phase, find, settings

from pyreg.testing.strategies import data_sets, independent, panels

pytestmark = pytest.mark.sampled

SOON = settings(max_examples=1000, derandomize=True, phases=[Phase.generate])
CASES = {
    "n = k + 2": lambda y, xs: len(y) == len(xs) + 2 == 5,
    "ties": lambda y, xs: 2 < len(set(xs[0])) < len(y),
    "a dummy": lambda y, xs: len(y) > 4 and any(set(x) == {0, 1} for x in xs),
    "a tiny scale": lambda y, xs: max(map(abs, xs[0])) < Fraction(1, 10**30),
    "a huge scale": lambda y, xs: max(map(abs, y)) > 10**30,
    "a far origin": lambda y, xs: min(xs[0]) > 10**9 * (max(xs[0]) - min(xs[0])),
}


@pytest.mark.parametrize("case", CASES)
def test_data_sets_reach(case):
    assert find(data_sets(), lambda data: CASES[case](*data), settings=SOON)


def test_panels_reach_an_entity_seen_only_once():
    assert find(panels(), lambda panel: 1 in map(panel.entity.count, panel.entity), settings=SOON)


def test_a_dependent_column_is_changed_in_one_cell():
    columns = independent([[1, 1, 1, 1]], [[0, 0, 1, 1], [1, 1, 0, 0]])
    assert columns == [[0, 0, 1, 1], [0, 1, 0, 0]]
