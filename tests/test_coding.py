"""Dummy coding spans the model that a formula states, with no column to spare."""

import itertools
import math
import random

import pytest

import pyreg

LEVELS = {"a": "pq", "b": "rst", "c": "uv", "d": "mn"}
_draw = random.Random(1)
ROWS = [
    dict(zip(LEVELS, cell), **{name: _draw.randint(-50, 50) for name in "yxz"})
    for cell in list(itertools.product(*LEVELS.values())) * 5
]


def random_models(count):
    """The terms of each, as tuples of column names, and whether it has an intercept."""
    draw = random.Random(2)
    for _ in range(count):
        terms = {
            tuple(sorted(draw.sample("abcdxz", draw.randint(1, 4))))
            for _ in range(draw.randint(1, 4))
        }
        yield draw.sample(sorted(terms), len(terms)), draw.random() < 0.7


def formula_of(terms, has_intercept):
    return f"y ~ {int(has_intercept)} + " + " + ".join(map(":".join, terms))


def every_dummy(term):
    """A column for each cell of the term, with none left out."""
    categories = [name for name in term if name in LEVELS]
    for cell in itertools.product(*(LEVELS[name] for name in categories)):
        yield [
            math.prod(row[name] for name in term if name not in LEVELS)
            if tuple(row[name] for name in categories) == cell
            else 0
            for row in ROWS
        ]


def projection(terms):
    """The fitted values and the rank, by Gram–Schmidt on all the dummies of all the terms."""
    basis = []

    def residual(column):
        for unit in basis:
            along = math.fsum(u * v for u, v in zip(unit, column))
            column = [v - along * u for u, v in zip(unit, column)]
        return column

    for column in (column for term in terms for column in every_dummy(term)):
        rest = residual(column)
        if (length := math.hypot(*rest)) > 1e-7:
            basis.append([value / length for value in rest])
    y = [row["y"] for row in ROWS]
    return [value - e for value, e in zip(y, residual(y))], len(basis)


def test_the_columns_are_a_basis_of_all_the_dummies():
    for terms, has_intercept in random_models(40):
        fit = pyreg.ols(formula_of(terms, has_intercept), ROWS)
        fitted, rank = projection([(), *terms] if has_intercept else terms)
        assert len(fit.coef) == rank, fit.formula
        assert list(fit.fitted) == pytest.approx(fitted, abs=1e-8), fit.formula


def test_fitted_values_are_those_of_patsys_coding():
    patsy, numpy = pytest.importorskip("patsy"), pytest.importorskip("numpy")
    data = {name: numpy.array([row[name] for row in ROWS]) for name in ROWS[0]}
    for model in random_models(25):
        y, X = patsy.dmatrices(formula_of(*model), data)
        fitted = X @ numpy.linalg.lstsq(X, y, rcond=None)[0]
        fit = pyreg.ols(formula_of(*model), ROWS)
        assert len(fit.coef) == numpy.linalg.matrix_rank(X), fit.formula
        assert list(fit.fitted) == pytest.approx(fitted.ravel().tolist(), abs=1e-8), fit.formula


def test_an_interaction_whose_lower_terms_are_partly_there():
    fit = pyreg.ols("y ~ a + a:c:d", ROWS)
    assert len(fit.coef) == 8
    assert fit.fitted == pyreg.ols("y ~ a*c*d", ROWS).fitted


def test_a_variable_is_the_same_with_or_without_its_base_named():
    fit = pyreg.ols("y ~ a + b + a:C(b, base='t')", ROWS)
    assert list(fit.coef)[4:] == ["a[q]:C(b, base='t')[r]", "a[q]:C(b, base='t')[s]"]
    with pytest.raises(pyreg.CollinearityError, match=r"Drop C\(b\)"):
        pyreg.ols("y ~ b + C(b)", ROWS)
