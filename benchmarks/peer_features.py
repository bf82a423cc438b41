"""The numbers of each feature from statsmodels, linearmodels, scipy or pandas."""

from __future__ import annotations

import warnings
from collections.abc import Callable
from typing import Any

import numpy as np
import statsmodels.api as sm
import statsmodels.formula.api as smf
from linearmodels.iv import IV2SLS
from linearmodels.panel import PanelOLS, RandomEffects
from pandas import DataFrame
from scipy import optimize, stats
from statsmodels.stats import diagnostic, outliers_influence, stattools
from statsmodels.tsa.ar_model import AutoReg
from statsmodels.tsa.stattools import adfuller, coint

Data = dict[str, list[Any]]


def peer_jobs(
    model: str, instrumented: str, binary: str, count: str
) -> dict[str, Callable[[Data], Any]]:
    """By the name of the feature. Each starts from the same lists as pyreg."""
    warnings.simplefilter("ignore")

    def fit(data: Data, formula: str = model, **options: Any) -> Any:
        return smf.ols(formula, DataFrame(data)).fit(**options)

    def with_constant(formula: str) -> str:
        return formula.replace("~", "~ 1 +", 1)

    def by_entity(data: Data) -> DataFrame:
        periods = data.get("t", range(len(data["id"])))
        return DataFrame(data | {"t": periods}).set_index(["id", "t"])

    def on_residuals(test: Callable[..., Any], data: Data) -> list[float]:
        found = fit(data)
        return [test(found.resid, found.model.exog)[0]]

    def errors_of_slopes(data: Data) -> Any:
        return fit(data, f"{model} + C(firm) + C(worker)").bse.iloc[-3:]

    def errors_with_dummies_last(data: Data, formula: str, numeric: int, **options: Any) -> Any:
        errors = list(fit(data, formula, **options).bse)
        return [errors[0], *errors[-numeric:], *errors[1:-numeric]]

    def inflation(data: Data) -> list[float]:
        X = fit(data).model.exog
        return [outliers_influence.variance_inflation_factor(X, j) for j in (1, 2, 3)]

    def simulated(data: Data) -> list[float]:
        found, draw = fit(data), np.random.default_rng(1)
        X, mean, sigma = found.model.exog, np.asarray(found.fittedvalues), found.scale**0.5
        fits = (sm.OLS(mean + draw.normal(0, sigma, len(X)), X).fit() for _ in range(200))
        return [len([(sample.params, sample.bse) for sample in fits])]

    def forecast(data: Data) -> Any:
        n = len(data["y"])
        ahead = AutoReg(DataFrame(data)["y"], 2).fit().get_prediction(n, n + 7)
        return ahead.summary_frame()["mean"]  # the frame has the intervals too

    def logit(data: Data) -> Any:
        return smf.logit(binary, DataFrame(data)).fit(disp=0)

    return {
        "Weights": lambda data: smf.wls(model, DataFrame(data), weights=data["w"]).fit().bse,
        "HC1": lambda data: fit(data, cov_type="HC1").bse,
        "HC3": lambda data: fit(data, cov_type="HC3").bse,
        "Clustered": lambda data: (
            fit(data, cov_type="cluster", cov_kwds={"groups": data["id"]}).bse
        ),
        "Newey–West": lambda data: fit(data, cov_type="HAC", cov_kwds={"maxlags": 4}).bse,
        "20 categories, logs": lambda data: errors_with_dummies_last(
            data, "np.log(q) ~ np.log(x) + C(g)", numeric=1
        ),
        "Fixed effects": lambda data: (
            PanelOLS.from_formula(f"{model} + EntityEffects", by_entity(data)).fit().std_errors
        ),
        "Two-way effects": lambda data: (
            PanelOLS.from_formula(f"{model} + EntityEffects + TimeEffects", by_entity(data))
            .fit()
            .std_errors
        ),
        "Two absorbed factors of 200 levels": errors_of_slopes,
        "HC3 with 200 dummies": lambda data: errors_with_dummies_last(
            data, f"{model} + C(firm)", numeric=3, cov_type="HC3"
        ),
        "iv": lambda data: (
            IV2SLS.from_formula(with_constant(instrumented), DataFrame(data))
            .fit(cov_type="unadjusted", debiased=True)
            .std_errors
        ),
        "random_effects": lambda data: (
            RandomEffects.from_formula(with_constant(model), by_entity(data)).fit().std_errors
        ),
        "logit": lambda data: logit(data).bse,
        "probit": lambda data: smf.probit(binary, DataFrame(data)).fit(disp=0).params,
        "poisson": lambda data: smf.poisson(count, DataFrame(data)).fit(disp=0).bse,
        "poisson, with exposure": lambda data: (
            smf.poisson(count, DataFrame(data), exposure=np.array(data["w"])).fit(disp=0).bse
        ),
        "nls": lambda data: optimize.curve_fit(
            lambda x, a, b: a * x**b, data["x"], data["q"], [1, 1]
        )[0],
        "reset": lambda data: [diagnostic.linear_reset(fit(data), 3, use_f=True).statistic],
        "breusch_pagan": lambda data: on_residuals(diagnostic.het_breuschpagan, data),
        "white": lambda data: on_residuals(diagnostic.het_white, data),
        "durbin_watson": lambda data: [stattools.durbin_watson(fit(data).resid)],
        "breusch_godfrey": lambda data: [
            next(iter(diagnostic.acorr_breusch_godfrey(fit(data), 1)))
        ],
        "jarque_bera": lambda data: stattools.jarque_bera(fit(data).resid)[:1],
        "shapiro_wilk": lambda data: stats.shapiro(fit(data).resid)[:1],
        "vif": inflation,
        "influence": lambda data: fit(data).get_influence().cooks_distance[0],
        "dickey_fuller": lambda data: [next(iter(adfuller(data["y"], maxlag=2, autolag=None)))],
        "forecast": forecast,
        "engle_granger": lambda data: [
            next(iter(coint(data["y"], data["x"], maxlag=2, autolag=None)))
        ],
        "describe": lambda data: DataFrame(data).describe().loc["std"],
        "correlations": lambda data: [DataFrame(data).corr().loc["y", "x"]],
        "Prediction intervals, every row": lambda data: (
            fit(data).get_prediction(DataFrame(data)).conf_int(obs=True)[:, 0]
        ),
        "marginal_effects": lambda data: logit(data).get_margeff().margeff_se[:1],
        "simulate, 200 samples": simulated,
    }
