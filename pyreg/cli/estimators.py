"""The table of estimators. A line here gives both `pyreg NAME` and `--model NAME`.

NAME runs the function of that name in pyreg, with _ for -, on the formula and the file.
"""

from __future__ import annotations

from typing import NamedTuple


class Estimator(NamedTuple):
    purpose: str
    options: str  # the keywords of its function that flags may set, apart from those for reading


_ROWS = "where entity time labels"
_ERRORS = "cov lags cluster"

ESTIMATORS = {
    "ols": Estimator("fit a linear model", f"{_ROWS} {_ERRORS} weights absorb workers"),
    "iv": Estimator("fit by two-stage least squares", f"{_ROWS} {_ERRORS} weights absorb workers"),
    "random-effects": Estimator("fit a panel with random effects", f"{_ROWS} {_ERRORS}"),
    "prais-winsten": Estimator("fit a model with serially correlated errors", f"{_ROWS} {_ERRORS}"),
    "logit": Estimator("fit a logit to a yes-or-no outcome", f"{_ROWS} {_ERRORS} weights"),
    "probit": Estimator("fit a probit to a yes-or-no outcome", f"{_ROWS} {_ERRORS} weights"),
    "poisson": Estimator("fit a Poisson model to counts", f"{_ROWS} {_ERRORS} weights absorb"),
    "nls": Estimator("fit a nonlinear model", f"start {_ROWS} {_ERRORS} weights"),
}
