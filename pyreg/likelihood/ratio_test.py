"""The likelihood-ratio test of a model against a larger one that contains it."""

from __future__ import annotations

import math

from ..errors import PyregError, counted
from ..fits.linear_fit import LinearFit
from ..fits.nested import nesting
from ..hypotheses.test import Test
from ..methods.likelihood import likelihood_ratio_test
from ..output.numbers import number
from .fit import LikelihoodFit


def lr_test(
    smaller: LikelihoodFit | LinearFit, larger: LikelihoodFit | LinearFit, alpha: float = 0.05
) -> Test:
    """Whether the larger model's extra terms matter, by how far they raise the log-likelihood."""
    if _law_of(smaller) != _law_of(larger):
        raise PyregError(
            f"The models are not nested: the first is {_law_of(smaller)} and the second "
            f"{_law_of(larger)}. Fit both alike."
        )
    for fit in smaller, larger:
        if not fit.covariance.is_classical:
            raise PyregError(
                "A likelihood ratio needs the likelihood to be right, and standard errors that are "
                f"{fit.covariance.description} suppose that it may not be. Use larger.test(...), "
                "or fit both with the classical covariance."
            )
    nest = nesting(smaller, larger, smaller.df_residual - larger.df_residual, "lr_test")
    low, high = smaller.log_likelihood, larger.log_likelihood
    if math.isinf(high):
        raise PyregError("The larger fit is exact, so its likelihood is infinite. Nothing to test.")
    outcome = likelihood_ratio_test(low, high, nest.q)
    working = f"2 × ({number(high, 7)} - ({number(low, 7)}))"
    title = f"Likelihood-ratio test of {counted(nest.q, 'restriction')}"
    return Test(title, nest.null, nest.denial, outcome, alpha, working)


def _law_of(fit: object) -> str:
    if isinstance(fit, LikelihoodFit):
        return f"a {fit.family.name} model"
    if isinstance(fit, LinearFit):
        return "a linear model"
    raise PyregError(
        f"lr_test takes two fits of logit, probit, poisson or ols, not a {type(fit).__name__}."
    )
