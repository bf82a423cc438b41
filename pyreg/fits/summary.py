"""The lines of a fit's printout, apart from the table of coefficients."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping

from ..errors import counted, listing, quote
from ..formula.coding import INTERCEPT
from ..formula.design import Design
from ..hypotheses.table import symbol_with_df
from ..inference import Outcome, standard_error
from ..models.model import Model
from ..output.document import Lines
from ..output.numbers import fixed, linear_sum, number, p_value
from ..regression.inference import Inference
from ..regression.linear import Regression

_WIDTH = 80


def fitted_equation(design: Design, coef: Mapping[str, float]) -> list[Lines]:
    """Nothing if it would be too long for a line, or would lack the absorbed effects."""
    terms = ((b, "" if name == INTERCEPT else name) for name, b in coef.items())
    equation = f"Fitted {design.formula.response.typed} = {linear_sum(terms, 3)}"
    return [Lines([equation])] if len(equation) <= _WIDTH and not design.absorb else []


def r2_name(regression: Regression) -> str:
    if regression.absorbed:
        return "Within R²"
    return "R²" if regression.is_centred else "Uncentred R²"


def in_brief(outcome: Outcome) -> str:
    """F(1, 233) = 1140.5, p-value 9.9e-92"""
    symbol = symbol_with_df(outcome.distribution)
    return f"{symbol} = {number(outcome.statistic)}, p-value {p_value(outcome.p)}"


def goodness_of_fit(regression: Regression, overall: Outcome) -> Iterator[list[str]]:
    yield ["Observations", f"{regression.n:,}"]
    r2, adjusted = fixed(regression.r2, 4), fixed(regression.adj_r2, 4)
    yield [r2_name(regression), f"{r2} (adjusted {adjusted})"]
    sigma = standard_error(regression.variation.error_variance)
    yield ["Residual std. error", with_freedom(sigma, regression.df_residual)]
    yield from overall_f_line(overall)


def with_freedom(sigma: float, df: int) -> str:
    return f"{number(sigma)} on {counted(df, 'degree')} of freedom"


def overall_f_line(overall: Outcome) -> Iterator[list[str]]:
    if math.isfinite(overall.statistic):
        yield ["Overall F test", in_brief(overall)]


def options_used(design: Design, inference: Inference) -> Iterator[list[str]]:
    if design.weights:
        yield ["Weights", design.weights]
    within = f", within {design.entity}" if design.entity else ""
    if design.calendar:
        yield ["Time", f"{design.time}, in steps of {design.calendar.period}{within}"]
    elif design.time:
        yield ["Time", f"{design.time}, each row the next period{within}"]
    elif design.uses_order or inference.covariance.name == "HAC":
        yield ["Time", f"row order{within}"]
    if not inference.is_exact:
        yield ["Standard errors", inference.covariance.description]


def cautions(model: Model, regression: Regression, overall: Outcome) -> Iterator[str]:
    if regression.is_exact:
        response = quote(model.design.formula.response.typed)
        yield (
            f"This is an exact fit: the model gives {response} in every row, to the "
            "precision of the input. With no residuals, standard errors and tests mean nothing."
        )
    elif regression.variation.df_model and math.isnan(overall.statistic):
        yield "There is no overall F test: this covariance cannot judge so many terms together."
    if not regression.is_centred:
        yield (
            "The model has no constant, so R² is uncentred: a share of Σy², "
            "not comparable with the R² of a model that has one."
        )
    yield from near_collinearity(model, regression)


def near_collinearity(model: Model, regression: Regression) -> Iterator[str]:
    names = {column.key: column.name for column in model.regressors}
    for keys in regression.solved.nearly_collinear[:3]:
        columns = listing(names[key] for key in keys if key in names)
        yield (
            f"Nearly collinear, to about 7 digits: {columns}. If one was computed from the others "
            "and then rounded, their coefficients are noise: drop it."
        )
