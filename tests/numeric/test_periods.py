"""The shortcuts under Prais-Winsten give what the plain formulas do."""

import random
from fractions import Fraction

import pytest

from pyreg.least_squares import coefficients
from pyreg.methods.serial_correlation import QuasiDifferences
from pyreg.numeric.column import Column, SparseColumn
from pyreg.numeric.groups import Timeline
from pyreg.numeric.products import Products
from pyreg.numeric.rough import NearbyFits
from pyreg.numeric.solver import solve_in_decimals


@pytest.mark.parametrize("seed", range(5))
def test_a_sparse_column_has_the_same_quasi_differences(seed):
    chance = random.Random(seed)
    stamps = chance.sample([(unit, period) for unit in "ab" for period in range(12)], 18)
    x = SparseColumn({row: chance.randint(-9, 9) for row in chance.sample(range(18), 6)}, 18, 4)
    star = QuasiDifferences(Fraction(2, 3), Timeline(stamps))
    assert star(x) == star(list(x))


def test_nearby_fits_are_least_squares_whether_the_columns_move_little_or_much():
    chance, years = random.Random(0), range(1950, 1990)
    X = [Column([year**power for year in years]) for power in range(4)]
    y = Column([chance.randint(0, 99) for _ in years])
    quick = NearbyFits(solve_in_decimals(Products.of(y, dict(enumerate(X))), range(4)))
    for rho in (0, 0.01, 0.9, 0.901, 0.90101, -0.5):
        star = QuasiDifferences(Fraction(rho), Timeline.consecutive(40))
        rows = [star(x) for x in X], star(y), star.weights
        expected = pytest.approx(list(map(float, coefficients(*rows))), rel=1e-14)
        assert list(map(float, quick.coefficients(*rows))) == expected
