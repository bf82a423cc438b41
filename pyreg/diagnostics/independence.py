"""Do the rows of one person, firm or village share part of their error?

Whether rows are independent is mostly a matter of how they were sampled, which the residuals
cannot show. But where the rows come in known groups, a shared error shifts a whole group up or
down, and then an intercept for each group fits much better than one for all.
"""

from __future__ import annotations

from ..errors import PyregError, quote, shorten
from ..fitting.estimates import nested_f
from ..fitting.fit import Fit
from ..fitting.on_rows import regress_sample
from ..fitting.on_sums import TooFewRows
from ..fitting.test import Test
from .examined import examined


def group_effects(fit: Fit, name: str, alpha: float = 0.05) -> Test:
    """The F test of adding an intercept for each entity or cluster, to a fit that absorbs none."""
    if fit.lagged_response:
        raise PyregError(
            f"Beside {quote(fit.lagged_response)}, an intercept for each "
            f"{shorten(name)} would seem to help even if the rows shared no error."
        )
    subject = examined(fit)
    with_effects = subject.sample._replace(absorbed={name: fit.rows.groups[name]})
    try:
        larger = regress_sample(with_effects, drop_redundant=True).regression
    except TooFewRows:
        raise PyregError(
            f"There are too few rows to try an intercept for each {shorten(name)}."
        ) from None
    if larger.df_residual >= subject.df_residual:
        raise PyregError(f"The model already has an intercept for each {shorten(name)}.")
    outcome = nested_f(subject.regression, larger)
    null = f"rows with the same {name} share no error"
    return Test(f"Effects of {name}", null, "they do", outcome, alpha)
