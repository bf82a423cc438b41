"""The table of estimators. A line here gives both `pyreg NAME` and `--model NAME`.

NAME runs the function of that name in pyreg, with _ for -, on the formula and the file.
"""

from __future__ import annotations

from typing import NamedTuple


class Estimator(NamedTuple):
    purpose: str
    options: tuple[str, ...]  # the keywords that flags may set, apart from those for reading


# Every estimator takes these.
_USUAL = ("where", "entity", "time", "consecutive", "labels", "cov", "lags", "cluster")

ESTIMATORS = {
    "ols": Estimator("fit a linear model", (*_USUAL, "weights", "absorb", "workers")),
    "iv": Estimator("fit by two-stage least squares", (*_USUAL, "weights", "absorb", "workers")),
    "random-effects": Estimator("fit a panel with random effects", _USUAL),
    "prais-winsten": Estimator("fit a model with serially correlated errors", _USUAL),
    "logit": Estimator("fit a logit to a yes-or-no outcome", (*_USUAL, "weights")),
    "probit": Estimator("fit a probit to a yes-or-no outcome", (*_USUAL, "weights")),
    "poisson": Estimator("fit a Poisson model to counts", (*_USUAL, "weights", "absorb")),
    "nls": Estimator("fit a nonlinear model", (*_USUAL, "weights", "start")),
}
