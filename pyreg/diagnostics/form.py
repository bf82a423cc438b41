"""Is the mean of y really linear in these terms?

If it is, no other function of the regressors can help to explain y. Ramsey's RESET tries the
square and the cube of the fitted values. They stand in for the squares and products of all the
regressors, and cost only two degrees of freedom. A rejection says that the curve is wrong. It does
not say which curve is right, nor that a variable is missing.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction
from typing import Any

from ..distributions import FisherF
from ..errors import PyregError
from ..estimators.ols import ols
from ..hypotheses.linear import require_residuals
from ..hypotheses.test import Test
from ..inference import Outcome, f_outcome, nested_f_statistic
from ..matrix import Matrix
from ..models.fit import Fit, require_fit
from ..numeric.column import Column
from .auxiliary import fitted_index, require_spare_rows, with_added
from .commands import options_of


def reset(fit: Fit, alpha: float = 0.05) -> Test:
    """The F test of ŷ² and ŷ³ as further regressors, with the fit's own kind of covariance.

    >>> reset(ols("y ~ x", {"x": [-2, -1, 0, 1, 2], "y": [4, 0, 0, 2, 4]})).df
    (2, 1)
    """
    require_residuals(require_fit(fit).covariance)
    index = fitted_index(fit)
    powers = {"ŷ²": index**2, "ŷ³": index**3}
    larger, kept = with_added(fit, powers)
    if not kept:
        raise PyregError(
            "RESET has nothing to try: the model can already fit any power of its fitted values, "
            "as when it has a mean for each group. Its form cannot be wrong."
        )
    require_spare_rows(fit, len(kept), "RESET")
    q, df = len(kept), fit.df_residual - len(kept)
    notes = [f"The model was fitted again with {' and '.join(map(str, kept))} added."]
    if q < len(powers):
        notes[0] += " The other power is a combination of the terms already there."
    if fit.design.absorb:
        notes[0] += " Here ŷ is Xb, without the absorbed effects."
    if not larger.residual_ss:
        outcome = Outcome(math.inf, FisherF(q, df))
    elif fit.covariance.is_classical:
        restricted_ss = larger.residual_ss + larger.explained_ss
        outcome = f_outcome(nested_f_statistic(restricted_ss, larger.residual_ss, q, df), q, df)
    else:
        outcome = _robust_f(fit, [powers[str(key)] for key in kept])
        notes.append(f"Standard errors: {fit.covariance.description}.")
    null, alternative = "the form of the model is right", "powers of ŷ help to explain y"
    return Test("RESET test", null, alternative, outcome, alpha, notes=notes)


def _robust_f(fit: Fit, added: Sequence[Column]) -> Outcome:
    """Fit again with the same options. Numerators will do for values, since F has no units."""
    sample, options = fit.sample, options_of(fit)
    xs = {f"x{j}": x.numerators for j, x in enumerate([*sample.X.values(), *added])}
    data: dict[str, Any] = {"y": sample.y.numerators, **xs}
    groups = {f"by {name}": _codes(labels) for name, labels in sample.batch.groups.items()}
    roles: dict[str, Any] = {role: options[role] for role in options.keys() & {"cov", "lags"}}
    roles |= {role: f"by {options[role]}" for role in options.keys() & {"cluster", "entity"}}
    roles["absorb"] = [f"by {name}" for name in fit.design.absorb]
    if sample.weights:
        data["w"], roles["weights"] = sample.weights.numerators, "w"
    if "time" in options:
        data["t"], roles["time"] = [period for _, period in sample.stamps], "t"
    R, statistic = Matrix(Matrix.identity(len(xs)).rows[-len(added) :]), None
    with suppress(PyregError):  # its message would name columns and rows that are not the user's
        larger = ols(f"y ~ 0 + {' + '.join(xs)}", data | groups, **roles)
        statistic = larger.covariance.wald(larger.solution.b, R, [Fraction(0)] * len(added))
    if statistic is None:
        raise PyregError(
            f"With powers of ŷ added, the {fit.covariance.name} covariance is undefined or "
            "singular: too few rows or clusters bear on them. For RESET, fit again with another."
        )
    return f_outcome(statistic, len(added), larger.covariance.df)


def _codes(labels: Sequence[str]) -> list[int]:
    codes: dict[str, int] = {}
    return [codes.setdefault(label, len(codes)) for label in labels]
