"""Which other formula is worth a try? The usual cures are logs, a square and a trend."""

from __future__ import annotations

from collections import Counter

from ..fitting.on_rows import regress_sample
from ..fitting.working_regression import WorkingRegression
from ..formula.design import columns_in
from ..formula.expression import Node, Parser
from ..formula.sample import Sample
from ..methods.serial_correlation import rho_hat
from ..numeric.column import Column
from ..numeric.products import ONE

_TRENDING_R2 = 0.5  # of a series on time
_WANDERING_RHO = 0.9  # of a series' deviations from its mean
_FEWEST_AMOUNTS = 20  # distinct values; a variable with fewer is more likely a count or a score


def in_logs(subject: WorkingRegression) -> str:
    """The formula with the response and the regressors that are amounts in logs; or nothing."""
    formula = subject.design.formula
    if formula.response.op != "name" or not _is_amount(subject.fit.sample.y):
        return ""
    uses, amounts = Counter(columns_in(formula.nodes())), {formula.response.typed}
    for factor, x in _simple_terms(subject).items():
        if factor.op == "name" and uses[factor.value] == 1 and _is_amount(x):
            amounts.add(factor.typed)
    parser = Parser(formula.text)
    text = parser.text
    for token in reversed(parser.tokens):  # from the end, so that earlier positions stay true
        is_call = text[token.end :].lstrip().startswith("(")
        if token.kind == "name" and token.text.strip("`") in amounts and not is_call:
            text = f"{text[: token.start]}log({token.text}){text[token.end :]}"
    return text


def with_square(subject: WorkingRegression) -> str:
    """The formula with the square of the regressor that the residuals bend along; or nothing."""
    formula, e, bends = subject.design.formula, subject.residuals, {}
    squared = {factor.args[0].key for factor in formula.factors if factor.op == "^"}
    for factor, x in _simple_terms(subject).items():
        if _spelt(factor) and factor.key not in squared and len(set(x.numerators)) > 2:
            parabola = Sample(e, {ONE: Column.constant(1, len(x)), "x": x, "x²": x * x})
            bends[_spelt(factor)] = regress_sample(parabola, drop_redundant=True).regression.r2
    return f"{formula.text} + {max(bends, key=bends.__getitem__)}^2" if bends else ""


def drifting_series(subject: WorkingRegression) -> list[str]:
    """The response and those regressors that trend or wander, if it and one of them do."""
    response, names = subject.design.formula.response, []
    if _drifts(subject.fit.sample.y, subject):
        for factor, x in _simple_terms(subject).items():
            if _spelt(factor) and _drifts(x, subject) and not _is_time(x, subject):
                names.append(_spelt(factor))
    return [_spelt(response) or response.typed, *names] if names else []


def has_trend(subject: WorkingRegression) -> bool:
    """Whether a regressor is time itself, as trend() and the year are."""
    return any(_is_time(x, subject) for x in _simple_terms(subject).values())


def _drifts(x: Column, subject: WorkingRegression) -> bool:
    if _r2_on_time(x, subject) > _TRENDING_R2:
        return True
    deviations = x - x.mean()
    has_slope = any(deviations.numerators[before] for _, before in subject.timeline.pairs)
    return has_slope and rho_hat(deviations, subject.timeline.pairs) > _WANDERING_RHO


def _is_time(x: Column, subject: WorkingRegression) -> bool:
    return _r2_on_time(x, subject) == 1


def _r2_on_time(x: Column, subject: WorkingRegression) -> float:
    time = Column([period for _, period in subject.fit.sample.stamps])
    return regress_sample(Sample(x, {ONE: Column.constant(1, len(x)), "time": time})).regression.r2


def _simple_terms(subject: WorkingRegression) -> dict[Node, Column]:
    """The columns of the terms that are neither categories nor interactions."""
    simple = (x for x in subject.fit.regressors if len(x.term.factors) == 1 and not x.levels)
    return {x.term.factors[0]: subject.X[x.key] for x in simple}


def _is_amount(x: Column) -> bool:
    """Positive, and neither a small count, a trend nor as narrow in range as years are."""
    values = set(x.numerators)
    if len(values) <= min(_FEWEST_AMOUNTS, len(x) // 2):
        return False
    counts_by_ones = x.denominator == 1 and max(values) - min(values) < len(values)
    return 0 < 2 * min(values) < max(values) and not counts_by_ones


def _spelt(factor: Node) -> str:
    """A column or its log as it must be typed, with any backticks; otherwise nothing."""
    if factor.op == "name":
        return factor.typed if factor.typed.isidentifier() else f"`{factor.typed}`"
    if factor.op == "log" and factor.args[0].op == "name":
        return f"log({_spelt(factor.args[0])})"
    return ""
