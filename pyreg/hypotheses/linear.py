"""t and F tests of linear restrictions on a fit's coefficients."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from fractions import Fraction

from ..errors import PyregError, counted, require_choice
from ..exact import rounded
from ..inference import ALTERNATIVES, f_outcome, standard_error, t_test
from ..matrix import Matrix, dot
from ..models.covariance import Covariance
from ..output.numbers import linear_sum, number
from .restrictions import parse_restrictions
from .test import Test

DENIAL = "at least one of these does not hold"
_DUST = Fraction(1, 10**60)  # a squared t below this is the solver's last digits, and so is zero


def hypothesis_test(
    terms: Mapping[str, str],
    b: Sequence[Fraction],
    covariance: Covariance,
    hypothesis: str,
    alternative: str,
    alpha: float,
) -> Test:
    require_choice("alternative", alternative, ALTERNATIVES)
    R, r = parse_restrictions(hypothesis, terms)
    require_residuals(covariance)
    sides = [linear_sum((rounded(a), name) for a, name in zip(row, terms) if a) for row in R]
    nulls = [number(rounded(value), 12) for value in r]
    null = ", ".join(f"{side} = {value}" for side, value in zip(sides, nulls))
    if len(R) > 1:
        if alternative != "two-sided":
            raise PyregError(
                "A joint test has no direction. Leave out alternative=, or test one restriction."
            )
        return wald_test(b, covariance, R, r, null, alpha)
    estimate, variance = dot(R[0], b), covariance.variance(R[0])
    if not variance:
        raise _singular(covariance, 1)
    if (estimate - r[0]) ** 2 < _DUST * variance:
        estimate = r[0]
    outcome = t_test(estimate, variance, covariance.df, r[0], alternative)
    sign = {"two-sided": "≠", "greater": ">", "less": "<"}[alternative]
    gap = f"{number(rounded(estimate))} {'+' if r[0] < 0 else '-'} {nulls[0].lstrip('-')}"
    working = f"({gap}) / {number(standard_error(variance))}"
    return Test(
        "t test",
        null,
        f"{sides[0]} {sign} {nulls[0]}",
        outcome,
        alpha,
        working,
        _covariance_notes(covariance),
    )


def wald_test(
    b: Sequence[Fraction],
    covariance: Covariance,
    R: Matrix,
    r: Sequence[Fraction],
    null: str,
    alpha: float,
) -> Test:
    statistic = covariance.wald(b, R, r)
    if statistic is None:
        raise _singular(covariance, len(R))
    outcome = f_outcome(statistic if statistic > _DUST else 0, len(R), covariance.df)
    title = f"F test of {counted(len(R), 'restriction')}"
    return Test(title, null, DENIAL, outcome, alpha, notes=_covariance_notes(covariance))


def require_residuals(covariance: Covariance) -> None:
    if not any(covariance.classical.diagonal):
        raise PyregError(
            "The fit is exact, so there is no error variance to base a test on. "
            "Check that the response was not computed from the regressors."
        )


def _covariance_notes(covariance: Covariance) -> list[str]:
    return [] if covariance.is_classical else [f"Standard errors: {covariance.description}."]


def _singular(covariance: Covariance, q: int) -> PyregError:
    return PyregError(
        f"The covariance, {covariance.description}, is singular and gives no variance for "
        f"{'this restriction' if q == 1 else f'these {q} restrictions together'}. "
        "Test fewer at once (fewer than there are clusters), or use another covariance."
    )
