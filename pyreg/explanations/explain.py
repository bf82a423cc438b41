"""`pyreg.explain`: the solution, as a student would hand it in."""

from __future__ import annotations

import math
from collections.abc import Iterator
from fractions import Fraction

from ..errors import counted, listing, shorten
from ..estimators.prais_winsten import PraisWinstenFit
from ..estimators.random_effects import RandomEffectsFit
from ..estimators.two_stage_fit import TwoStageFit
from ..inference import critical_t
from ..likelihood.fit import LikelihoodFit
from ..models.fit import Fit
from ..models.linear_fit import LinearFit, require_linear
from ..models.unit_root import unit_root_notes
from ..numeric.products import ONE, RESPONSE
from ..output.document import Block, Heading, Paragraph, Table
from ..output.lesson import Lesson
from ..output.numbers import p_value
from ..regression.by_term import ByTerm
from .identities import identities
from .iterations import Iterations
from .solving import Work, lines, normal_equations, worksheet
from .transformed_rows import PraisWinstenWork, RandomEffectsWork
from .two_stages import TwoStages
from .working import decimal, subscript

_FILLINGS = {
    "HC0": "Σe²xx'",
    "HC1": "Σe²xx' × n / df",
    "HC2": "Σe²xx' / (1 − h), and h is a row's leverage",
    "HC3": "Σe²xx' / (1 − h)², and h is a row's leverage",
    "cluster": "Σss' over the clusters, times a small-sample factor, and s is a cluster's Σxe",
    "HAC": "Σe²xx' plus the like products of rows j ≤ L periods apart, weighted 1 − j / (L + 1)",
}


def explain(fit: Fit) -> Lesson:
    """Every step from the data to the tests: formula, numbers substituted, result."""
    if isinstance(fit, LikelihoodFit):
        return Iterations(fit)
    if isinstance(fit, TwoStageFit):
        return TwoStages(fit)
    if isinstance(fit, RandomEffectsFit):
        return RandomEffectsWork(fit)
    if isinstance(fit, PraisWinstenFit):
        return PraisWinstenWork(fit)
    return Explanation(require_linear(fit))


class Explanation(Lesson):
    """The sums and `identities` are Fractions. With absorbed effects, the sums are "within"."""

    def __init__(self, fit: LinearFit) -> None:
        work = Work(fit)
        self.formula, self.n, self.columns = fit.formula, fit.n, list(work.names.values())
        self.XtX = work.sums.matrix(list(work.names)).rows
        self.Xty = [work.sums[key, RESPONSE] for key in work.names]
        self.coef = ByTerm(fit.coef, (work.b[column.key] for column in fit.regressors))
        self.se, self.t, self.p, self.r2 = fit.se, fit.t, fit.p, fit.r2
        self.total_ss, self.residual_ss = work.variation[:2]
        self.explained_ss = work.variation.explained_ss
        self.identities = list(identities(fit, list(work.b.values()), work.in_fractions))
        verdict = "exactly" if work.in_fractions else "to 25 digits"
        checks = [
            [statement, work.pen(left), work.pen(right), verdict if holds else "NO"]
            for statement, left, right, holds in self.identities
        ]
        self._blocks = [
            Heading(f"The work behind {fit.formula}"),
            Paragraph(" ".join(filter(None, _notation(fit, work)))),
            *(worksheet(work, work.only_slope) if work.only_slope else normal_equations(work)),
            *_sums_of_squares(fit, work),
            *_standard_errors(fit, work),
            *(() if fit.is_exact else _tests(fit, work)),
            Heading("The identities, checked on this fit", 2),
            Table(["", "Left", "Right", "Holds"], checks, "lrrl"),
        ]


def _notation(fit: LinearFit, work: Work) -> Iterator[str]:
    design = fit.design
    names = {"y": fit.response} | {
        "x" if work.only_slope else subscript("x", work.index[key]): name
        for key, name in work.names.items()
        if key != ONE
    }
    named = listing((f"{symbol} is {name}" for symbol, name in names.items() if symbol != name), 6)
    yield f"There are n = {fit.n:,} rows{named and '; '}{named}."
    yield fit.left_out
    if ONE in work.b and not work.only_slope:
        yield "The first column of X is all ones, for the intercept b₀."
    if design.weights:
        yield f"Every sum and mean is weighted by w, which is {shorten(design.weights)}."
    if design.absorb:
        yield (
            f"To absorb the effects of {shorten(design.absorb[0])}, y and each x are measured "
            "from their means in that group, which leaves no intercept."
        )
    if work.dummies:
        dummies = counted(len(work.dummies), "more column")
        yield f"The effects of {listing(design.absorb[1:])} enter as dummies, in {dummies}."
    if not work.per_row:
        yield "An Accumulator keeps no rows, so only their sums are shown."
    yield "Decimals are rounded for show; the work is done without that rounding."


def _sums_of_squares(fit: LinearFit, work: Work) -> Iterator[Block]:
    regression, step, S, table = fit.regression, work.pen.step, work.S, work.variation
    total, residual, explained = table.total_ss, table.residual_ss, table.explained_ss
    yield Heading("Residuals and sums of squares", 2)
    if work.per_row:
        y, e, rows = work.per_row.within(RESPONSE), work.per_row.residuals, []
        for i in work.rows:
            error = Fraction(0) if regression.is_exact else e[i]
            rows.append([y[i], y[i] - error, error, work.weight(i) * error**2])
        yield work.sheet(["y", "ŷ", "e = y − ŷ", f"{S[1:]}e²"], rows, [None, None, None, residual])
    if regression.constant:
        sums = work.sums[RESPONSE, RESPONSE], work.sums[ONE, RESPONSE], work.sums[ONE, ONE]
        formula = f"Total SS = {S}(y − ȳ)² = {S}y² − ({S}y)² / {work.count}"
        steps = [step(formula, "{} − {}² / {}", *sums, total)]
    else:
        steps = [step(f"Total SS = {S}y²{' net of all effects' * bool(work.dummies)}", "", total)]
    steps.append(step(f"Residual SS = {S}e²", "", residual))
    steps.append(
        step("Explained SS = Total SS − Residual SS", "{} − {}", total, residual, explained)
    )
    if regression.response_varies:
        steps.append(
            step(f"{fit.r2_name} = Explained SS / Total SS", "{} / {}", explained, total, table.r2)
        )
    yield lines(*steps)
    if not regression.response_varies:
        yield Paragraph("y does not vary, so R² is undefined.")


def _standard_errors(fit: LinearFit, work: Work) -> Iterator[Block]:
    regression, step, table, x = fit.regression, work.pen.step, work.variation, work.only_slope
    yield Heading("Standard errors", 2)
    if regression.is_exact:
        yield Paragraph(
            "The fit is exact. With no residuals, there are no standard errors or tests."
        )
        return
    df, variance = table.df_residual, table.error_variance
    used = {"coefficients": len(fit.coef), "effects": regression.effect_count}
    used = {name: count for name, count in used.items() if count}
    steps = [
        step(" − ".join(["df = n", *used]), "{}" + " − {}" * len(used), fit.n, *used.values(), df),
        step("σ̂² = Residual SS / df", "{} / {}", table.residual_ss, df, variance),
        step("σ̂", "√{}", variance, fit.sigma),
    ]
    inverse = f"({work.XtX})⁻¹"
    if not fit.covariance.is_classical:
        yield Paragraph(
            f"The standard errors are {fit.covariance.description}, and do not use σ̂². They come "
            f"from the diagonal of V = {inverse} M {inverse}, where M = "
            f"{_FILLINGS[fit.covariance.name]}.{' In M, e stands for we.' * (work.S != 'Σ')}"
        )
    elif not x:
        yield Paragraph(
            f"The same steps, applied to the identity matrix, give {inverse}. "
            "Its diagonal entries are called c below."
        )
    for j, key in enumerate(work.shown[: len(fit.coef)]):
        name, se = f"se({work.symbol(key)})", fit.se[work.names[key]]
        if not fit.covariance.is_classical:
            entry = subscript(subscript("V", work.index[key]), work.index[key])
            steps.append(step(f"{name} = √{entry}", "√{}", Fraction(fit.inference.V[j, j]), se))
        elif not x:
            c = subscript("c", work.index[key])
            steps.append(step(f"{name} = √(σ̂² {c})", "√({} × {})", variance, work.c[key], se))
        elif key == x:
            steps.append(
                step(f"{name} = √(σ̂² / Sxx)", "√({} / {})", variance, work.centred(x, x), se)
            )
        else:
            parts = variance, work.sums[ONE, ONE], work.mean(x), work.centred(x, x)
            formula = f"{name} = √(σ̂² (1/{work.count} + x̄² / Sxx))"
            steps.append(step(formula, "√({} × (1/{} + {}² / {}))", *parts, se))
    yield lines(*steps)


def _tests(fit: LinearFit, work: Work) -> Iterator[Block]:
    step, table, df = work.pen.step, work.variation, int(fit.inference.df)
    c, intervals = decimal(critical_t(df, 0.95)), fit.conf_int()
    root, but = fit.inference.unit_root, ""
    if root and root.coefficient is not None:
        but = f" but that of {shorten(list(fit.coef)[root.coefficient])}"
    yield Heading("Tests and intervals", 2)
    yield Paragraph(
        f"Each t{but} tests H0: β = 0 against β ≠ 0. With {counted(df, 'degree')} of freedom"
        f"{' (the clusters less one)' * (fit.covariance.name == 'cluster')}, "
        f"the 5% critical value is t* = {c}."
    )
    for key in work.shown[: len(fit.coef)]:
        name, b = work.names[key], work.symbol(key)
        low, high = map(decimal, intervals[name])
        yield lines(
            f"{b} ({shorten(name)})",
            step(f"  t = {b} / se({b})", "{} / {}", work.b[key], fit.se[name], fit.t[name]),
            f"  {_decision(fit.p[name])}",
            f"  {b} ± t* se({b}) = {decimal(work.b[key])} ± {c} × {decimal(fit.se[name])}",
            f"  95% interval: {low} to {high}",
        )
    yield from map(Paragraph, unit_root_notes(fit.inference))
    if math.isfinite(fit.f) and not math.isnan(fit.f_p):
        q = table.df_model
        yield Paragraph(
            f"F({q}, {df}) tests H0: no regressor matters, {counted(q, 'restriction')}."
        )
        if fit.covariance.is_classical:
            parts = table.explained_ss, q, table.error_variance, table.f
            working = step("F = (Explained SS / q) / σ̂²", "({} / {}) / {}", *parts)
        else:
            working = step("F = b'V⁻¹b / q, over the slopes", "{} / {}", fit.f * q, q, fit.f)
        yield lines(working, _decision(fit.f_p))


def _decision(p: float) -> str:
    if math.isnan(p):
        return "There is no p-value: see below."
    return f"The p-value is {p_value(p)}: {'' if p < 0.05 else 'do not '}reject H0 at the 5% level."
