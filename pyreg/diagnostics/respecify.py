"""Which other formula is worth a try, when this one's form is in doubt?

The two standard cures for a curve are logs, where the variables are positive amounts, and a square.
"""

from __future__ import annotations

from collections import Counter
from fractions import Fraction

from ..errors import PyregError
from ..formula.design import columns_in
from ..formula.expression import Node, Parser
from ..models.linear_fit import LinearFit
from ..numeric.column import Column
from .auxiliary import with_added


def in_logs(fit: LinearFit) -> str:
    """The formula with the response and the regressors that are amounts in logs; or nothing."""
    formula = fit.design.formula
    if formula.response.op != "name" or not _is_amount(fit.sample.y):
        return ""
    uses = Counter(columns_in(formula.nodes()))
    amounts = {
        factor.typed
        for factor, x in _simple_terms(fit).items()
        if factor.op == "name" and uses[factor.value] == 1 and _is_amount(x)
    }
    parser = Parser(formula.text)
    text = parser.text
    for token in reversed(parser.tokens):
        is_call = text[token.end :].lstrip().startswith("(")
        name = token.text.strip("`")
        if token.kind == "name" and name in {*amounts, formula.response.typed} and not is_call:
            text = f"{text[: token.start]}log({token.text}){text[token.end :]}"
    return text


def with_square(fit: LinearFit) -> str:
    """The formula with the square that has the largest t when all are tried; or nothing."""
    squares = {
        f"{_spelt(factor)}^2": x * x
        for factor, x in _simple_terms(fit).items()
        if [part.op for part in factor.walk()] in (["name"], ["log", "name"])
    }
    if not squares or fit.df_residual < 2 or fit.is_exact:
        return ""
    try:
        larger = with_added(fit, squares, "A trial of squares").regression
    except PyregError:
        return ""
    kept = list(map(str, larger.keys[len(fit.coef) :]))
    falls = {
        key: b * b / Fraction(variance)
        for key, b, variance in zip(larger.keys, larger.b, larger.estimate.XtX_inverse.diagonal)
    }
    return f"{fit.formula} + {max(kept, key=falls.__getitem__)}" if kept else ""


def _simple_terms(fit: LinearFit) -> dict[Node, Column]:
    """The columns of the terms that are neither categories nor interactions."""
    columns = (c for c in fit.regressors if len(c.term.factors) == 1 and not c.levels)
    return {column.term.factors[0]: fit.sample.X[column.key] for column in columns}


def _is_amount(x: Column) -> bool:
    """Positive, and neither a small count, a trend nor as narrow in range as years are."""
    values = set(x.numerators)
    is_trend = x.denominator == 1 and max(values) - min(values) < len(values)
    return len(values) > min(20, len(x) // 2) and 0 < 2 * min(values) < max(values) and not is_trend


def _spelt(factor: Node) -> str:
    """As it must be typed: a node's own text has lost its backticks."""
    if factor.op != "name":
        return f"{factor.op}({_spelt(factor.args[0])})"
    return factor.typed if factor.typed.isidentifier() else f"`{factor.typed}`"
