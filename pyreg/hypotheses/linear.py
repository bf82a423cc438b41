"""t and F tests of linear restrictions on a fit's coefficients."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from fractions import Fraction

from ..errors import PyregError, counted, require_choice
from ..exact import rounded
from ..inference import ALTERNATIVES, standard_error
from ..matrix import Matrix, dot
from ..output.numbers import linear_sum, number
from ..regression.inference import Inference
from .restrictions import parse_restrictions
from .test import Test

DENIAL = "at least one of these does not hold"


def hypothesis_test(
    inference: Inference,
    hypothesis: str,
    alternative: str,
    alpha: float,
    categories: Mapping[str, str],
) -> Test:
    """`categories` maps each dummy's name to that of its term, which stands for all of them."""
    require_choice("alternative", alternative, ALTERNATIVES)
    names = inference.names
    R, r = parse_restrictions(hypothesis, {name: categories.get(name, "") for name in names})
    require_residuals(inference)
    sides = [linear_sum((rounded(a), name) for a, name in zip(row, names) if a) for row in R]
    nulls = [number(rounded(value), 12) for value in r]
    null = ", ".join(f"{side} = {value}" for side, value in zip(sides, nulls))
    if len(R) > 1:
        if alternative != "two-sided":
            raise PyregError(
                "A joint test has no direction. Leave out alternative=, or test one restriction."
            )
        return joint_test(inference, R, r, null, alpha)
    outcome = inference.t_test(R[0], r[0], alternative)
    if outcome is None:
        raise _singular(inference, 1)
    estimate = dot(R[0], inference.b) if outcome.statistic else r[0]
    gap = f"{number(rounded(estimate))} {'+' if r[0] < 0 else '-'} {nulls[0].lstrip('-')}"
    working = f"({gap}) / {number(standard_error(inference.variance(R[0])))}"
    sign = {"two-sided": "≠", "greater": ">", "less": "<"}[alternative]
    title, denial = f"{outcome.distribution.symbol} test", f"{sides[0]} {sign} {nulls[0]}"
    return Test(title, null, denial, outcome, alpha, working, _covariance_notes(inference))


def joint_test(
    inference: Inference, R: Matrix, r: Sequence[Fraction] | None, null: str, alpha: float
) -> Test:
    outcome = inference.wald_test(R, r)
    if outcome is None:
        raise _singular(inference, len(R))
    title = f"{outcome.distribution.symbol} test of {counted(len(R), 'restriction')}"
    return Test(title, null, DENIAL, outcome, alpha, notes=_covariance_notes(inference))


def require_residuals(inference: Inference) -> None:
    if inference.is_exact:
        raise PyregError(
            "The fit is exact, so there is no error variance to base a test on. "
            "Check that the response was not computed from the regressors."
        )


def _covariance_notes(inference: Inference) -> list[str]:
    covariance = inference.covariance
    return [] if covariance.is_classical else [f"Standard errors: {covariance.description}."]


def _singular(inference: Inference, q: int) -> PyregError:
    return PyregError(
        f"The covariance, {inference.covariance.description}, is singular and gives no variance "
        f"for {'this restriction' if q == 1 else f'these {q} restrictions together'}. "
        "Test fewer at once (fewer than there are clusters), or use another covariance."
    )
