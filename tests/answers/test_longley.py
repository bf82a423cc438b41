"""Longley's regression against the values certified in NIST's Statistical Reference Datasets."""

import pytest

import pyreg

COEFFICIENTS_AND_ERRORS = {
    "Intercept": (-3482258.63459582, 890420.383607373),
    "GNPDEFL": (15.0618722713733, 84.9149257747669),
    "GNP": (-0.0358191792925910, 0.0334910077722432),
    "UNEMP": (-2.02022980381683, 0.488399681651699),
    "ARMED": (-1.03322686717359, 0.214274163161675),
    "POP": (-0.0511041056535807, 0.226073200069370),
    "YEAR": (1829.15146461355, 455.478499142212),
}
STATISTICS = {
    "sigma": 304.854073561965,
    "r2": 0.995479004577296,
    "explained_ss": 184172401.944494,
    "residual_ss": 836424.055505915,
    "f": 330.285339234588,
}


def to_14_digits(certified):
    return pytest.approx(certified, rel=1e-14, abs=0)


def test_longley_has_14_certified_digits():
    fit = pyreg.ols("TOTEMP ~ .", pyreg.example("longley"))
    for term, certified in COEFFICIENTS_AND_ERRORS.items():
        assert (fit.coef[term], fit.se[term]) == to_14_digits(certified), term
    for name, certified in STATISTICS.items():
        assert getattr(fit, name) == to_14_digits(certified), name
