"""Do the rows of one person, firm or village share part of their error?

Whether rows are independent is mostly a matter of how they were sampled, which the residuals
cannot show. But where the rows come in known groups, a shared error shifts a whole group up or
down, and then an intercept for each group fits much better than one for all.
"""

from __future__ import annotations

import math

from ..distributions import FisherF
from ..errors import PyregError, shorten
from ..formula.design import RESPONSE
from ..hypotheses.linear import require_residuals
from ..hypotheses.test import Test
from ..inference import Outcome, f_outcome, nested_f_statistic
from ..models.fit import Fit
from ..numeric.groups import GroupSums
from ..numeric.solver import independent, nested_residual_ss, regress


def group_effects(fit: Fit, name: str, alpha: float = 0.05) -> Test:
    """The F test of adding an intercept for each entity or cluster, to a fit that absorbs none."""
    solution, batch = fit.solution, fit.sample.batch
    require_residuals(fit.covariance)
    groups = GroupSums().add(batch.groups[name], batch.columns, batch.weights)
    within = groups.within(solution.products)
    kept = independent(within, solution.regression.keys)  # not what is constant in each group
    df = fit.n - len(groups.index) - len(kept)
    q = fit.df_residual - df
    if q < 1 or df < 1:
        why = "The model already has" if q < 1 else "There are too few rows to try"
        raise PyregError(f"{why} an intercept for each {shorten(name)}.")
    pooled, full = nested_residual_ss(
        RESPONSE,
        (solution.products, solution.regression),
        (within, regress(within, kept, RESPONSE)),
    )
    outcome = Outcome(math.inf, FisherF(q, df))
    if full:
        outcome = f_outcome(nested_f_statistic(pooled, full, q, df), q, df)
    null = f"rows with the same {name} share no error"
    return Test(f"Effects of {name}", null, "they do", outcome, alpha)
