"""Small tables, written on one line each."""

import io

import pytest

import pyreg

FIVE = "c,y,x / A,1,2 / B,3,5 / C,2,4 / U,7,8 / Z,5,1"


def file(text):
    """In the text, " / " is a line break."""
    return io.StringIO(text.replace(" / ", "\n") + "\n")


def slope(data, formula="y ~ x", **options):
    """The last coefficient, to be compared with a rounded right value."""
    fit = pyreg.ols(formula, file(data) if isinstance(data, str) else data, **options)
    return pytest.approx(list(fit.coef.values())[-1], rel=1e-12)


def printed(result):
    return " ".join(str(result).split())
