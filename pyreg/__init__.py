"""Linear regression as a first econometrics course teaches it: exact, and in pure Python.

    >>> import pyreg
    >>> fit = pyreg.ols("foodexp ~ income", pyreg.example("engel"))
    >>> round(fit.coef["income"], 3)
    0.485

To read it as a book, start at exact.py; docs/reading.md gives the order of the chapters.
"""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "0.1.0"

# Each public name is imported when first used, so that a short run starts quickly.
_HOMES = {
    "diagnostics.autocorrelation": "breusch_godfrey durbin_watson",
    "diagnostics.check": "check",
    "diagnostics.collinearity": "vif",
    "diagnostics.heteroskedasticity": "breusch_pagan white",
    "diagnostics.influence": "influence",
    "diagnostics.nested": "f_test lr_test",
    "diagnostics.normality": "jarque_bera shapiro_wilk",
    "diagnostics.specification": "chow lm_test reset",
    "distributions": "ChiSquared FisherF Normal StudentT",
    "errors": "CollinearityError ConvergenceError DataError FormulaError PyregError",
    "estimators.iv.instrument_tests": "first_stage_f sargan wu_hausman",
    "estimators.iv.iv": "iv",
    "estimators.likelihood.likelihood_fit": "overdispersion",
    "estimators.likelihood.logit_probit_poisson": "logit maximum_likelihood poisson probit",
    "estimators.nls.nls": "nls",
    "estimators.ols.accumulator": "Accumulator _unpickle_accumulator",
    "estimators.ols.from_sums": "from_sums",
    "estimators.ols.ols": "ols",
    "estimators.ols.reported": "reported",
    "estimators.panel_tests": "hausman wooldridge",
    "estimators.prais_winsten": "prais_winsten",
    "estimators.random_effects": "random_effects",
    "estimators.tobit": "tobit",
    "explore.describe": "describe",
    "explore.new_columns": "augment derive",
    "explore.plot": "plot",
    "explore.sample_statistics": "correlation correlations covariance mean stdev variance",
    "fitting.delta_method": "estimate",
    "fitting.fit": "Fit",
    "fitting.test": "Test",
    "lessons.bias_and_variance": "omitted_variable_bias variance_breakdown",
    "lessons.change": "change",
    "lessons.compare": "compare",
    "lessons.explain": "equation explain",
    "lessons.interpret": "interpret",
    "lessons.marginal_effects": "marginal_effects",
    "lessons.predictions": "predictions",
    "lessons.report": "report",
    "lessons.simulate": "simulate",
    "lessons.standardized": "standardized",
    "matrix": "Matrix",
    "simple": "simple_regression",
    "tables.read_csv": "example read_csv",
    "time_series.choose_lags": "choose_lags",
    "time_series.forecast": "backtest forecast",
    "time_series.unit_root_tests": "dickey_fuller engle_granger",
}
_HOME_OF = {name: module for module, names in _HOMES.items() for name in names.split()}

if TYPE_CHECKING:
    from .diagnostics.autocorrelation import (
        breusch_godfrey as breusch_godfrey,
        durbin_watson as durbin_watson,
    )
    from .diagnostics.check import check as check
    from .diagnostics.collinearity import vif as vif
    from .diagnostics.heteroskedasticity import breusch_pagan as breusch_pagan, white as white
    from .diagnostics.influence import influence as influence
    from .diagnostics.nested import f_test as f_test, lr_test as lr_test
    from .diagnostics.normality import jarque_bera as jarque_bera, shapiro_wilk as shapiro_wilk
    from .diagnostics.specification import chow as chow, lm_test as lm_test, reset as reset
    from .distributions import (
        ChiSquared as ChiSquared,
        FisherF as FisherF,
        Normal as Normal,
        StudentT as StudentT,
    )
    from .errors import (
        CollinearityError as CollinearityError,
        ConvergenceError as ConvergenceError,
        DataError as DataError,
        FormulaError as FormulaError,
        PyregError as PyregError,
    )
    from .estimators.iv.instrument_tests import (
        first_stage_f as first_stage_f,
        sargan as sargan,
        wu_hausman as wu_hausman,
    )
    from .estimators.iv.iv import iv as iv
    from .estimators.likelihood.likelihood_fit import overdispersion as overdispersion
    from .estimators.likelihood.logit_probit_poisson import (
        logit as logit,
        maximum_likelihood as maximum_likelihood,
        poisson as poisson,
        probit as probit,
    )
    from .estimators.nls.nls import nls as nls
    from .estimators.ols.accumulator import Accumulator as Accumulator
    from .estimators.ols.from_sums import from_sums as from_sums
    from .estimators.ols.ols import ols as ols
    from .estimators.ols.reported import reported as reported
    from .estimators.panel_tests import hausman as hausman, wooldridge as wooldridge
    from .estimators.prais_winsten import prais_winsten as prais_winsten
    from .estimators.random_effects import random_effects as random_effects
    from .estimators.tobit import tobit as tobit
    from .explore.describe import describe as describe
    from .explore.new_columns import augment as augment, derive as derive
    from .explore.plot import plot as plot
    from .explore.sample_statistics import (
        correlation as correlation,
        correlations as correlations,
        covariance as covariance,
        mean as mean,
        stdev as stdev,
        variance as variance,
    )
    from .fitting.delta_method import estimate as estimate
    from .fitting.fit import Fit as Fit
    from .fitting.test import Test as Test
    from .lessons.bias_and_variance import (
        omitted_variable_bias as omitted_variable_bias,
        variance_breakdown as variance_breakdown,
    )
    from .lessons.change import change as change
    from .lessons.compare import compare as compare
    from .lessons.explain import equation as equation, explain as explain
    from .lessons.interpret import interpret as interpret
    from .lessons.marginal_effects import marginal_effects as marginal_effects
    from .lessons.predictions import predictions as predictions
    from .lessons.report import report as report
    from .lessons.simulate import simulate as simulate
    from .lessons.standardized import standardized as standardized
    from .matrix import Matrix as Matrix
    from .simple import simple_regression as simple_regression
    from .tables.read_csv import example as example, read_csv as read_csv
    from .time_series.choose_lags import choose_lags as choose_lags
    from .time_series.forecast import backtest as backtest, forecast as forecast
    from .time_series.unit_root_tests import (
        dickey_fuller as dickey_fuller,
        engle_granger as engle_granger,
    )
else:
    __all__ = sorted(name for name in _HOME_OF if not name.startswith("_"))

    def __getattr__(name):
        if name not in _HOME_OF:
            raise AttributeError(f"module 'pyreg' has no attribute {name!r}")
        value = globals()[name] = getattr(import_module(f".{_HOME_OF[name]}", __name__), name)
        return value

    def __dir__():
        return sorted({*globals(), *_HOME_OF})
