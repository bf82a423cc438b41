"""The work behind two-stage least squares: each stage, and why the errors need a third step."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from fractions import Fraction

from ...errors import listing
from ...fitting.printout import in_brief
from ...formula.coding import INTERCEPT
from ...inference import standard_error
from ...numeric.products import ONE, RESPONSE
from ...output.document import Block, Heading, Paragraph
from ...output.lesson import DIGITS, lines, step
from ...output.numbers import linear_sum
from ...variation import error_variance
from ..steps import Steps, first_rows, standard_errors
from .iv import TwoStageFit


class StagesShown(Steps):
    """`se_by_hand` has the wrong standard errors that the second stage would report by itself."""

    def __init__(self, fit: TwoStageFit) -> None:
        regression = fit.regression
        self.first_stage = {name: stage.coef for name, stage in fit.first_stage.items()}
        self.residual_ss = regression.residual_ss
        self.second_stage_ss = regression.second_stage.residual_ss
        variance = error_variance(self.second_stage_ss, fit.df_residual)
        self.se_by_hand = {
            name: standard_error(variance * Fraction(entry))
            for name, entry in zip(fit.coef, regression.estimate.XtX_inverse.diagonal)
        }
        errors = _standard_errors(fit, self.se_by_hand)
        super().__init__(fit, _notation(fit), *_first_stages(fit), *_second_stage(fit), *errors)


def _notation(fit: TwoStageFit) -> Iterator[str]:
    yield f"The error may be correlated with {listing(x.name for x in fit.endogenous)}."
    yield f"It is taken to be uncorrelated with {listing(z.name for z in fit.instruments)}."
    if fit.design.absorb:
        yield f"Both stages also have the effects of {listing(fit.design.absorb)}."


def _equation(left: str, coef: Mapping[str, float], hats: Mapping[str, object]) -> Paragraph:
    """A regressor that is among the `hats` enters by its fitted values."""
    names = {name: f"fitted {name}" for name in hats} | {INTERCEPT: ""}
    terms = ((b, names.get(name, name)) for name, b in coef.items())
    return Paragraph(f"Fitted {left} = {linear_sum(terms, DIGITS)}")


def _first_stages(fit: TwoStageFit) -> Iterator[Block]:
    yield Heading("The first stage", 2)
    yield Paragraph(
        "Regress each endogenous regressor on the instruments and all the exogenous regressors. "
        "Its fitted values are the part of it that is free of the error."
    )
    for name, stage in fit.first_stage.items():
        yield _equation(name, stage.coef, {})
        test = fit.first_stage_tests[name]
        if not (isinstance(test, str) or stage.is_exact):
            yield Paragraph(f"The test that the instruments do not matter is {in_brief(test)}.")
    columns = {fit.response: fit.sample.y}
    for name, stage in list(fit.first_stage.items())[:2]:
        columns |= {name: stage.sample.y, f"fitted {name}": stage.per_row.fitted}
    yield Paragraph("In the first rows:")
    yield first_rows(columns)


def _second_stage(fit: TwoStageFit) -> Iterator[Block]:
    yield Heading("The second stage", 2)
    yield Paragraph("Regress y on X̂, which is X with those fitted values: b = (X̂'X̂)⁻¹X̂'y.")
    yield _equation(fit.response, fit.coef, fit.first_stage)
    regression = fit.regression
    if len(regression.keys) == len(regression.instruments) == 2 and ONE in regression.keys:
        [x], [z], sums = fit.endogenous, fit.instruments, regression.products
        Szy, Szx = sums.centred(z.key, RESPONSE), sums.centred(z.key, x.key)
        yield Paragraph("With one instrument z for one x, the slope is Cov(z, y) / Cov(z, x).")
        formula = "b = Σ(z − z̄)(y − ȳ) / Σ(z − z̄)(x − x̄)"
        yield lines(step(formula, "{} / {}", Szy, Szx, fit.coef[x.name]))


def _standard_errors(fit: TwoStageFit, se_by_hand: Mapping[str, float]) -> Iterator[Block]:
    yield Heading("Standard errors", 2)
    if fit.is_exact:
        yield Paragraph("The fit is exact. With no residuals, there are no standard errors.")
        return
    table = fit.regression.variation
    yield Paragraph(
        "The model's residuals use the regressors themselves. The second stage's own also hold "
        "what the first stage missed, so two stages run by hand report the wrong standard errors."
    )
    parts = table.residual_ss, table.df_residual, table.error_variance
    yield lines(
        step("The second stage's own Σ(y − X̂b)²", "", fit.regression.second_stage.residual_ss),
        step("Residual SS = Σ(y − Xb)²", "", table.residual_ss),
        step("σ̂² = Residual SS / df", "{} / {}", *parts),
    )
    yield from standard_errors(fit, "σ̂²", "(X̂'X̂)⁻¹", ("By hand (wrong)", se_by_hand))
