"""The distributions against mpmath's points, which from_mpmath.py stores in from_mpmath.csv."""

import csv
from pathlib import Path

import pytest

import pyreg

DISTRIBUTIONS = {
    "normal": pyreg.Normal,
    "student_t": pyreg.StudentT,
    "chi_squared": pyreg.ChiSquared,
    "fisher_f": pyreg.FisherF,
}
with Path(__file__).with_name("from_mpmath.csv").open(encoding="utf-8") as file:
    POINTS = list(csv.DictReader(file))


def to_11_digits(value):
    return pytest.approx(value, rel=1e-11, abs=0)


@pytest.mark.parametrize("name", DISTRIBUTIONS)
def test_densities_areas_and_quantiles_agree_with_mpmath(name):
    points = [point for point in POINTS if point["distribution"] == name]
    assert points
    for point in points:
        law = DISTRIBUTIONS[name](*map(float, point["df"].split()))
        x, density, below, above = (float(point[key]) for key in ("x", "pdf", "cdf", "sf"))
        assert (law.pdf(x), law.cdf(x), law.sf(x)) == to_11_digits((density, below, above)), point
        # An area near 1 has lost its digits to rounding, so x is recovered from the smaller one.
        quantile = law.ppf(below) if below < above else law.isf(above)
        assert quantile == to_11_digits(x), point
