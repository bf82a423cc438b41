"""Dummy coding spans the model that a formula states, with no column to spare."""

import io
import itertools
import math
import random

import pytest

import pyreg
from pyreg.fitting.on_sums import SampleSums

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


EVENT = """y,tr,id,t / 3.1,0,0,-1 / 4.9,0,0,0 / 7.4,0,0,1 / 6.0,0,0,2 / 2.2,1,1,-1 / 5.8,1,1,0 /
9.9,1,1,1 / 8.1,1,1,2 / 1.0,1,2,-1 / 4.4,1,2,0 / 5.3,1,2,1 / 9.0,1,2,2"""


def event_study(formula, **options):
    lines = map(str.strip, EVENT.split("/"))
    return pyreg.ols(formula, io.StringIO("\n".join(lines)), **options)


@pytest.mark.parametrize(
    ("right", "absorb"),
    [
        ("tr:C(t, base=0)", ["id", "t"]),
        ("tr:C(t, base=0)", ["t", "id"]),
        ("C(tr):C(t, base=0)", ["id", "t"]),
        ("tr*C(t, base=0) - tr", ["id", "t"]),
        ("I(tr / 10 > 0):C(t, base=0) + C(t)", "id"),
        ("tr:C(t, base=0) + C(id)", "t"),
        ("tr:C(t, base=0) + C(id) + C(t)", None),
    ],
)
def test_an_event_study_is_one_line(right, absorb):
    fit = event_study(f"y ~ {right}", absorb=absorb)
    effects = {name.rpartition("[")[2]: b for name, b in fit.coef.items() if ":" in name}
    assert effects == {"-1]": -1.7, "1]": 0, "2]": 2.35}
    assert "C(t, base=0) = 0" in str(fit)


def panel(draw):
    """Unbalanced and weighted, with a variable fixed within each unit and one within each year."""
    educ, price = ([draw.uniform(8, 20) for _ in range(40)] for _ in range(2))
    return [
        {"y": draw.gauss(0, 1), "x": draw.gauss(0, 1), "w": draw.uniform(1, 2)}
        | {"nr": nr, "year": year, "educ": educ[nr], "price": price[year], "g": "abc"[nr % 3]}
        for nr in range(40)
        for year in range(8)
        if draw.random() < 0.8
    ]


@pytest.mark.parametrize("weights", [None, "w"])
@pytest.mark.parametrize(
    ("right", "absorb", "count"),
    [
        ("x + C(year)*educ - educ", ["nr"], 15),
        ("price:g", ["nr", "year"], 2),
        ("I(educ + price):C(year) + x:g", ["nr", "year"], 10),
        ("g:C(year)", ["nr"], 21),
        ("x:C(year)", ["nr"], 8),
        ("x*C(year)", ["year"], 8),
    ],
)
def test_absorbed_effects_count_as_their_dummies_do(right, absorb, count, weights):
    rows = panel(random.Random(5))
    fit = pyreg.ols(f"y ~ {right}", rows, absorb=absorb, weights=weights)
    dummies = " + ".join(f"C({name})" for name in absorb)
    in_full = pyreg.ols(f"y ~ {dummies} + {right}", rows, weights=weights)
    assert len(fit.coef) == count
    assert fit.coef == pytest.approx({name: in_full.coef[name] for name in fit.coef}, rel=1e-12)
    assert fit.df_residual == in_full.df_residual


def test_a_term_that_was_typed_is_never_dropped_in_silence():
    for formula in ("y ~ tr*C(t)", "y ~ C(id) + C(t)"):
        with pytest.raises(pyreg.CollinearityError, match="does not vary within id"):
            event_study(formula, absorb="id")


@pytest.mark.parametrize("right", ["a*b", "a:b", "x:a:b", "0 + a:b", "a + a:b"])
@pytest.mark.parametrize(("a", "b"), ["pr", "qt"])
def test_an_empty_cell_is_named(right, a, b):
    with pytest.raises(pyreg.CollinearityError, match=f"empty cell.* a = {a} and b = {b}"):
        pyreg.ols(f"y ~ {right}", ROWS, where=f"not (a == '{a}' and b == '{b}')")


def test_too_many_cells_are_refused_before_the_sums(monkeypatch):
    monkeypatch.setattr(SampleSums, "of", lambda sample: pytest.fail("the sums were taken"))
    a, b = zip(*itertools.product(range(31), repeat=2))
    with pytest.raises(pyreg.FormulaError, match=r"500 terms.*C\(a\):C\(b\) has 31 × 31 levels"):
        pyreg.ols("y ~ C(a)*C(b)", {"y": a * 2, "a": a * 2, "b": b * 2})


def test_levels_that_arrive_chunk_by_chunk_are_refused_once_they_are_too_many():
    accumulator = pyreg.Accumulator("y ~ C(a)*C(b)")
    accumulator.add({"y": range(31), "a": [0] * 31, "b": range(31)})
    with pytest.raises(pyreg.FormulaError, match="31 × 31 levels"):
        accumulator.add({"y": range(31), "a": range(31), "b": [0] * 31})


def test_the_printout_names_the_one_cell_left_out():
    assert "Base group of a:b: a = p and b = r." in str(pyreg.ols("y ~ a:b", ROWS))
    assert "Base" not in str(pyreg.ols("y ~ 0 + a:b", ROWS))
