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
from .unit_root import Fit, require_no_unit_root, under_the_right_law

DENIAL = "at least one of these does not hold"


def hypothesis_test(
    fit: Fit, hypothesis: str, alternative: str, alpha: float, categories: Mapping[str, str]
) -> Test:
    """`categories` maps each dummy's name to that of its term, which stands for all of them."""
    require_choice("alternative", alternative, ALTERNATIVES)
    inference, names = fit.inference, fit.inference.names
    R, r = parse_restrictions(hypothesis, {name: categories.get(name, "") for name in names})
    require_residuals(inference)
    if len(R) > 1:
        if alternative != "two-sided":
            raise PyregError(
                "A joint test has no direction. Leave out alternative=, or test one restriction."
            )
        null = ", ".join(" = ".join(_sides(a, value, names)) for a, value in zip(R, r))
        require_no_unit_root(fit, R, r)
        return joint_test(inference, R, r, null, alpha)
    by_t = one_restriction_test(inference, R[0], r[0], alternative, alpha)
    return under_the_right_law(fit, by_t, R[0], r[0])


def one_restriction_test(
    inference: Inference, a: Sequence[Fraction], null: Fraction, alternative: str, alpha: float
) -> Test:
    """Of a'β = null."""
    outcome = inference.t_test(a, null, alternative)
    if outcome is None:
        raise _singular(inference, 1)
    left, right = _sides(a, null, inference.names)
    estimate = dot(a, inference.b) if outcome.statistic else null
    gap = f"{number(rounded(estimate))} {'+' if null < 0 else '-'} {right.lstrip('-')}"
    working = f"({gap}) / {number(standard_error(inference.variance(a)))}"
    sign = {"two-sided": "≠", "greater": ">", "less": "<"}[alternative]
    title, denial = f"{outcome.distribution.symbol} test", f"{left} {sign} {right}"
    notes = _covariance_notes(inference)
    return Test(title, f"{left} = {right}", denial, outcome, alpha, working, notes)


def _sides(a: Sequence[Fraction], null: Fraction, names: Sequence[str]) -> tuple[str, str]:
    """Those of a'β = null, as they are printed."""
    parts = ((rounded(factor), name) for factor, name in zip(a, names) if factor)
    return linear_sum(parts), number(rounded(null), 12)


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
