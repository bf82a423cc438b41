"""y ~ w + [x ~ z]: which terms are endogenous, and what the instruments' columns are."""

import pytest

import pyreg
from pyreg.formula.coding import Coding
from pyreg.formula.design import Design
from pyreg.formula.terms import parse_formula
from pyreg.tables.source import Names

NAMES = Names(["y", "w", "x", "v", "z", "g"])


def parsed(text):
    return parse_formula(text, NAMES, with_instruments=True)


@pytest.mark.parametrize(
    ("right", "terms", "endogenous", "instruments"),
    [
        ("w + [x + v ~ z + z^2]", "w x v", "x v", "z z^2"),
        ("[x ~ z] + w - 1", "x w", "x", "z"),
        ("[x*w ~ z*w]", "x w x:w", "x x:w", "z z:w"),
        ("w + [log(x) ~ w + z]", "w log(x)", "log(x)", "z"),
        (". - g + [x ~ z]", "w v x", "x", "z"),
    ],
)
def test_the_parts_of_a_formula(right, terms, endogenous, instruments):
    formula = parsed(f"y ~ {right}")
    parts = formula.terms, formula.endogenous, formula.instruments
    names = [" ".join(term.name for term in part) for part in parts]
    assert names == [terms, endogenous, instruments]


@pytest.mark.parametrize(
    ("right", "message"),
    [
        ("w + x", "one pair of square brackets"),
        ("[x ~ z] + [v ~ g]", "one pair"),
        ("w:[x ~ z]", "one pair"),
        ("[x ~ z", 'a closing "]"'),
        ("[x + z]", '"~" and the instruments'),
        ("x + [x ~ z]", "both inside"),
        ("[x ~ x]", "its own instrument"),
        ("w + [x ~ w]", "Too few instruments"),
        ("[x ~ y]", "both sides"),
        ("w + x | w + z", r"w \+ \[x ~ z\]"),
    ],
)
def test_refusals(right, message):
    with pytest.raises(pyreg.FormulaError, match=message):
        parsed(f"y ~ {right}" if "|" not in right else f"y ~ [v ~ g] + ({right})")


def test_only_iv_takes_instruments():
    data = dict.fromkeys("yxz", (1, 2, 4, 8))
    for fit in (pyreg.ols, pyreg.nls, lambda formula, _: pyreg.Accumulator(formula)):
        with pytest.raises(pyreg.FormulaError, match="only iv takes"):
            fit("y ~ [x ~ z]", data)


@pytest.mark.parametrize(
    ("right", "X", "instruments"),
    [
        ("w + [x ~ g]", "Intercept w x", "g[b] g[c]"),
        ("0 + [x ~ g]", "x", "g[a] g[b] g[c]"),
        ("g + [x ~ z:g]", "Intercept g[b] g[c] x", "z:g[a] z:g[b] z:g[c]"),
        ("[x*g ~ z*g]", "Intercept x g[b] g[c] x:g[b] x:g[c]", "z z:g[b] z:g[c]"),
    ],
)
def test_the_columns_of_the_instruments(right, X, instruments):
    coding = Coding(Design(parsed(f"y ~ {right}")), {"name:'g'": set("abc")})
    assert [column.name for column in coding.regressors()] == X.split()
    assert [column.name for column in coding.instruments()] == instruments.split()
