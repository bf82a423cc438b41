"""`pyreg.iv`: as `ols`, one pass for the sums, and a second only for robust errors."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from ..errors import CollinearityError, FormulaError, PyregError, counted, listing, shorten
from ..models.model import Model, read_model
from ..models.options import Options, require_known
from ..numeric.pivots import Dependence
from ..regression.linear import Regression
from ..regression.two_stage import TwoStageRegression
from ..tables.reading import is_file
from .two_stage_fit import TwoStageFit


def iv(
    formula: str,
    data: Any,
    *,
    where: str | None = None,
    weights: str | None = None,
    cov: str | None = None,
    lags: int | None = None,
    cluster: str | None = None,
    absorb: str | Sequence[str] | None = None,
    entity: str | None = None,
    time: str | None = None,
    consecutive: bool = False,
    labels: str | None = None,
    workers: int | None = None,
    **reading: Any,
) -> TwoStageFit:
    """Fit a linear model by two-stage least squares. The data and options are those of `ols`.

    In "y ~ w + [x ~ z1 + z2]", x is endogenous, z1 and z2 instrument it, and w is exogenous.

    >>> iv("y ~ [x ~ z]", {"z": [0, 0, 1, 1], "x": [1, 3, 3, 5], "y": [2, 4, 9, 7]}).coef["x"]
    2.5
    """
    require_known(reading)
    options = Options(
        weights, cov, lags, cluster, absorb, entity, time, labels, workers, where, consecutive
    ).checked()
    require_covariance_for_two_stages(options.cov)
    model = read_model(formula, data, options, reading, with_instruments=True)
    regression = _two_stages(model)
    inference = model.linear_inference(regression, model.covariance(options))
    if is_file(data):
        model.passes.forget_rows()
    return TwoStageFit(model, regression, inference)


def require_covariance_for_two_stages(cov: str | None) -> None:
    if cov in ("HC2", "HC3"):
        raise PyregError(
            f"{cov} corrects by leverage, which has that meaning only in least squares. "
            'With iv, use cov="HC1".'
        )


def _two_stages(model: Model) -> TwoStageRegression:
    suspect_terms = model.design.formula.endogenous
    endogenous = [x.name for x in model.regressors if x.term in suspect_terms]
    if not endogenous:
        raise FormulaError("The endogenous terms add no column to the model. Use ols.")
    if len(model.instruments) < len(endogenous):
        raise FormulaError(
            f"Too few instruments: {counted(len(endogenous), 'endogenous regressor')} "
            f"({listing(endogenous)}), but {counted(len(model.instruments), 'instrument')} "
            f"({listing(z.name for z in model.instruments) or 'none adds a column'}). "
            "Each endogenous regressor needs one of its own."
        )
    Z = [x.key for x in model.regressors if x.term not in suspect_terms]
    Z += [z.key for z in model.instruments]
    with model.refusals_by_name():
        try:
            return TwoStageRegression(model.sums, model.keys, Z)
        except Dependence as dependence:
            model.least_squares()  # the regressors themselves may be at fault
            _require_independent_instruments(model, Z)
            raise _irrelevance(model, dependence, endogenous) from None


def _require_independent_instruments(model: Model, Z: Sequence[Any]) -> None:
    try:
        with model.refusals_by_name():
            Regression(model.sums, Z)
    except CollinearityError as problem:
        raise CollinearityError(f"An instrument adds nothing. {problem}") from None


def _irrelevance(model: Model, dependence: Dependence, endogenous: list[str]) -> CollinearityError:
    """X and Z each have full rank, and yet X̂ has not."""
    involved = {dependence.key, *dependence.combination}
    names = [x.name for x in model.regressors if x.key in involved and x.name in endogenous]
    instruments = listing(z.name for z in model.instruments)
    if len(names) == 1:
        return CollinearityError(
            f"The instruments ({instruments}) are irrelevant in this sample: given the exogenous "
            f"regressors, they do not move {shorten(names[0])} at all, so its coefficient has no "
            "estimate. Find an instrument that does."
        )
    return CollinearityError(
        f"The instruments ({instruments}) move {listing(names)} only in fixed proportions in this "
        "sample, and are irrelevant to any difference between them. Find an instrument that moves "
        "them apart."
    )
