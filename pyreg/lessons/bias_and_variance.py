"""What a regressor costs: a bias if it is left out, and a larger variance if it is put in.

methods/regressors.py derives the two formulas whose parts these lessons show.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from functools import partial

from ..diagnostics.collinearity import vif
from ..errors import PyregError, listing, quote
from ..estimators.ols.ols import OlsFit, require_ols
from ..exact import rounded
from ..fitting.estimates import ByTerm, find_term, require_residuals
from ..fitting.fit import Fit
from ..fitting.on_sums import RegressionOnSums
from ..formula.coding import Regressor
from ..inference import standard_error
from ..methods import regressors as chapter
from ..numeric.products import RESPONSE
from ..numeric.tolerances import SURE
from ..output.document import Heading, Lines, Paragraph, Table
from ..output.lesson import Lesson, decimal, lines, step
from ..output.numbers import fixed, number


def omitted_variable_bias(
    fit: OlsFit, omitted: str | Sequence[str] | OlsFit, *more: str
) -> OmittedVariableBias:
    """How far leaving some terms out of a fit moves the coefficients of the others."""
    require_ols(fit)
    if isinstance(omitted, Fit):
        if more:
            raise PyregError("Give two fits, or else one fit and the terms to leave out of it.")
        long = require_ols(omitted)
        return OmittedVariableBias(long, _lacking_in_short(fit, long), short_n=fit.n)
    given = omitted if isinstance(omitted, list | tuple) else [omitted]
    # A name is that of a coefficient, or of a whole term such as a category.
    known = dict.fromkeys([*fit.coef, *(x.term.name for x in fit.regressors if x.term.factors)])
    names = {find_term(name, known) for name in (*given, *more)}
    left_out = [x for x in fit.regressors if x.name in names or x.term.name in names]
    return OmittedVariableBias(fit, left_out, short_n=fit.n)


class OmittedVariableBias(Lesson):
    """`short`, `long` and `bias` map terms to numbers; so does `delta[omitted term]`."""

    def __init__(self, fit: OlsFit, left_out: list[Regressor], short_n: int) -> None:
        kept = [x for x in fit.regressors if x not in left_out]
        if not (kept and left_out):
            raise PyregError(
                "Leave out at least one term of the long model, and keep at least one."
            )
        sums, kept_keys = fit.regression.sums, [x.key for x in kept]
        omitted_keys, regress = [x.key for x in left_out], partial(RegressionOnSums, sums)
        omission = chapter.omitted_variable_bias(kept_keys, omitted_keys, RESPONSE, regress)
        kept_b, omitted_b, deltas = omission
        bias, by_formula = omission.bias, omission.short_b
        by_fitting = regress(kept_keys, RESPONSE).b

        def by_kept_term(values: Iterable[Fraction]) -> ByTerm[float]:
            return ByTerm([x.name for x in kept], map(rounded, values))

        self.omitted, self.n, self.long = [x.name for x in left_out], fit.n, fit.coef
        self.short, self.bias = by_kept_term(by_fitting), by_kept_term(bias)
        self.delta = ByTerm(self.omitted, map(by_kept_term, deltas))
        # The two routes differ by solver error, which goes with the sizes of the terms added.
        sizes = [sum(abs(b * d) for b, d in zip(omitted_b, row)) for row in zip(*deltas)]
        self.holds = all(
            abs(one_way - other_way) <= SURE * (abs(b) + size)
            for one_way, other_way, b, size in zip(by_fitting, by_formula, kept_b, sizes)
        )

        gone = listing(self.omitted)
        rows_used = f"All regressions use the same {fit.n:,} rows."
        if short_n != fit.n:
            rows_used += f" The short fit had {short_n:,} rows, and was fitted again."
        self._blocks = [
            Heading(f"Leaving {gone} out of {fit.formula}"),
            Paragraph(
                f"{rows_used} The long one has every term, and the short one lacks {gone}. An "
                "auxiliary regression of each omitted term on those kept gives δ. The bias is its "
                "long coefficient b, times δ."
            ),
            self._table(),
            lines(*(self._step(x, short) for x, short in by_kept_term(by_formula).items())),
            Paragraph(
                f"Short = long + b × δ {'holds' if self.holds else 'FAILS'} for every term. "
                "This is the gap in one sample. It estimates the short regression's bias "
                "only if the long model itself leaves out nothing that matters."
            ),
        ]

    def _table(self) -> Table:
        header = ["", "Long", "Short", *(f"δ of {name}" for name in self.omitted), "Bias"]
        columns = [self.long, self.short, *self.delta.values(), self.bias]
        rows = [[x, *(number(column[x]) for column in columns)] for x in self.short]
        rows += [[x, number(self.long[x])] for x in self.omitted]
        return Table(header, rows)

    def _step(self, name: str, short: float) -> str:
        template, operands = "{}", [self.long[name]]
        for omitted, delta in self.delta.items():
            template += " + {} × {}"
            operands += [self.long[omitted], delta[name]]
        return step(f"{name}: long + b × δ", template, *operands, short)


def _lacking_in_short(short: OlsFit, long: OlsFit) -> list[Regressor]:
    short_keys, long_keys = short.regression.keys, long.regression.keys
    if stray := [x.name for x in short.regressors if x.key not in long_keys]:
        raise PyregError(
            f"{quote(stray[0])} is in the first model but not in the second. "
            "Give the short fit first, and a long one that contains it."
        )
    designs = short.design, long.design
    settings = {(d.formula.response.key, d.weights, frozenset(d.absorb)) for d in designs}
    shared = [*short_keys, RESPONSE]
    mine, theirs = (x.regression.products.raw.matrix(shared) for x in (short, long))
    # The long fit may also have lost the rows in which an omitted term is missing.
    is_one_table = short.n + len(short.dropped) == long.n + len(long.dropped)
    has_lost_rows = is_one_table and set(short.dropped) < set(long.dropped)
    if len(settings) > 1 or not (has_lost_rows or mine == theirs):
        raise PyregError(
            "The two fits differ in their data, response, weights or absorbed effects. Fit both "
            'alike, or name what to leave out: omitted_variable_bias(long, "x").'
        )
    return [x for x in long.regressors if x.key not in short_keys]


def variance_breakdown(fit: OlsFit) -> VarianceBreakdown:
    """Why each slope is as precise as it is: its variance, split into σ̂², SSTⱼ and Rⱼ²."""
    require_ols(fit)
    require_residuals(fit.inference)
    return VarianceBreakdown(fit)


class VarianceBreakdown(Lesson):
    """`error_variance` is σ̂²; `total_ss`, `r2`, `vif`, `variance` and `se` map terms to numbers."""

    def __init__(self, fit: OlsFit) -> None:
        inflation, sigma2 = vif(fit), fit.regression.variation.error_variance
        classical = dict(zip(fit.coef, map(Fraction, fit.inference.classical_V.diagonal)))
        names = list(inflation)
        self.error_variance: Fraction = sigma2
        self.vif = ByTerm(names, inflation.values())
        self.r2, self.total_ss = inflation.r2, inflation.total_ss
        self.variance = ByTerm(names, (classical[x] for x in names))
        self.se = ByTerm(names, map(standard_error, self.variance.values()))
        self._blocks = [
            Heading(f"The parts of each variance: {fit.formula}"),
            Lines(["Var(bⱼ) = σ̂² / (SSTⱼ (1 − Rⱼ²))"]),
            self._table(),
            Paragraph(" ".join(_notes(fit, inflation.note))),
        ]

    def _table(self) -> Table:
        rows = []
        for x, variance in self.variance.items():
            parts = decimal(self.error_variance), decimal(self.total_ss[x]), fixed(self.r2[x], 4)
            rows.append([x, *parts, decimal(variance), number(self.se[x])])
        return Table(["", "σ̂²", "SSTⱼ", "Rⱼ²", "Var(bⱼ)", "Std. error"], rows)


def _notes(fit: OlsFit, on_r2: str) -> Iterator[str]:
    yield (
        "SSTⱼ is the regressor's own variation, and Rⱼ² the share of it that the other regressors "
        "explain. Less noise, more rows or a wider spread shrink a standard error; a high Rⱼ² "
        "swells it."
    )
    if on_r2:
        yield on_r2
    if fit.design.weights:
        yield "Every sum of squares is weighted."
    if not fit.covariance.is_classical:
        yield (
            "The formula gives the classical variance. The fit's own standard errors are "
            f"{fit.covariance.description}, and have no such parts."
        )
