"""`pyreg.maximum_likelihood`, and its three usual cases: `logit`, `probit` and `poisson`."""

from __future__ import annotations

import math
from fractions import Fraction
from typing import Any

from ...errors import DataError, PyregError, listing, quote, shorten
from ...exact import logarithm
from ...fitting.model import Model, learn
from ...fitting.options import options_and_reading
from ...formula.coding import Coding
from ...formula.design import Design
from ...formula.evaluation import Evaluator
from ...formula.expression import Node, node
from ...formula.rows import usable_rows
from ...formula.terms import Term
from ...methods.families import Binary, Family, Law, Logit, Poisson, Probit
from ...output.numbers import number
from ...tables.reading import open_data
from ...tables.source import Source, whole_frame
from .likelihood_fit import BinaryFit, LikelihoodFit, PoissonFit
from .maximum import Top

_FITS = (Binary, BinaryFit), (Poisson, PoissonFit)
_MOST_POWER = 100  # of ten, for counts and weights


def maximum_likelihood(
    family: Family, formula: str, data: Any, exposure: str | None = None, **options: Any
) -> LikelihoodFit:
    """Fit a model by maximum likelihood, for any family of distributions, such as your own.

    The options are those of `ols`, but for `workers`. Only Poisson's model can absorb effects.

    >>> fit = maximum_likelihood(Poisson(), "y ~ 1", {"y": [0, 2, 1, 5]})
    >>> round(fit.fitted[0], 12)
    2.0
    """
    if not isinstance(family, Family):
        raise PyregError(
            "maximum_likelihood takes a family first, such as Logit() from pyreg.methods.families. "
            "Mind the brackets."
        )
    not_offered = {"workers": "Leave workers= out: every step goes through all the rows."}
    if not isinstance(family, Poisson):
        not_offered["absorb"] = (
            "It cannot absorb effects: with few rows to a group, estimating them biases every "
            "slope. If the groups are large, add dummies, as in C(firm). Otherwise use ols."
        )
    own, reading = options_and_reading(family.name, options, not_offered)
    if exposure is not None and family.exp_of_index != "mean":
        raise PyregError(f"exposure= is for counts. {family.name} takes groups' sizes as weights=.")
    table = open_data(data, **reading)
    design = own.design(formula, table.names, exposure=exposure)
    if isinstance(family, Binary) and _is_category(design.formula.response, design, table):
        dummy = _dummy_of_second_level(design.formula.response, design, table)
        design = design._replace(formula=design.formula._replace(response=dummy))
    model = learn(design, table)
    require_accepted(family, model)
    top = Top(family, model)
    kind = next((fit for law, fit in _FITS if isinstance(family, law)), LikelihoodFit)
    return kind(top, top.inference(model.covariance(own)))


def logit(formula: str, data: Any, **options: Any) -> LikelihoodFit:
    """Fit the probability of a yes, P(y = 1) = 1/(1 + exp(−x'β)), by maximum likelihood.

    The response is 0 or 1, true or false, a comparison such as I(hours > 0), or a category with
    two levels. It may also be a share from 0 to 1, with `weights` for the sizes of the groups. The
    options are those of `ols`, but for `absorb` and `workers`.

    >>> fit = logit("y ~ x", {"x": [0, 0, 1, 1, 1, 1], "y": [0, 1, 0, 1, 1, 1]})
    >>> round(fit.coef["x"], 4)  # the log of the odds ratio, which is 3
    1.0986
    """
    return maximum_likelihood(Logit(), formula, data, **options)


def probit(formula: str, data: Any, **options: Any) -> LikelihoodFit:
    """Fit the probability of a yes, P(y = 1) = Φ(x'β). The data and options are as for `logit`.

    >>> fit = probit("y ~ x", {"x": [0, 0, 1, 1, 1, 1], "y": [0, 1, 0, 1, 1, 1]})
    >>> round(fit.coef["x"], 4)  # the normal's upper quartile
    0.6745
    """
    return maximum_likelihood(Probit(), formula, data, **options)


def poisson(formula: str, data: Any, exposure: str | None = None, **options: Any) -> LikelihoodFit:
    """Fit E(y) = exp(x'β) to counts, by maximum likelihood.

    With an `exposure` t, such as a population, exp(x'β) is a rate and E(y) is t times that. The
    other options are those of `ols`, but for `workers`.

    >>> fit = poisson("y ~ x", {"x": [0, 0, 1, 1], "y": [0, 2, 1, 3]})
    >>> round(fit.coef["x"], 4)  # the mean doubles
    0.6931
    """
    return maximum_likelihood(Poisson(), formula, data, exposure, **options)


# Reading a response that must take the values which its family accepts.


def _is_category(response: Node, design: Design, table: Source) -> bool:
    """A column is judged by its first block. Words further down are refused as stray cells."""
    if response.op != "name":
        return response.op == "C"
    first = next(iter(table.select(design.columns).pieces()))
    return Evaluator(first()).is_category(response)


def _dummy_of_second_level(response: Node, design: Design, table: Source) -> Node:
    """The levels are those of the rows used, so where= can leave two of many."""
    frame = whole_frame(table.select(design.columns))
    rows = usable_rows(design, frame, with_response=False).evaluator
    rows.need(response, as_labels=True)
    levels, name = sorted(set(rows.labels(response))), shorten(response.typed)
    if len(levels) < 2:
        found = f"only the level {quote(levels[0])}" if levels else "no value"
        raise DataError(f"The response {name} has {found} in the rows used. It needs two.")
    variable = response.without_C()
    if len(levels) > 2:
        raise DataError(
            f"The response {name} has {len(levels):,} levels ({listing(levels, 5)}), and must have "
            f"two. Set one against the rest, as in I({shorten(variable.typed)} == "
            f"'{shorten(levels[-1])}'), or keep two with where=."
        )
    as_regressor = design.formula._replace(terms=(Term((response,)),), has_intercept=True)
    styles = {name: column.style for name, column in frame.items()}
    alone = Design(as_regressor, labels=design.labels)
    coding = Coding(alone, {response.key: set(levels)}, styles=styles)
    _, dummy = coding.regressors()
    return node("==", response.typed, variable, node("text", "", value=dummy.levels[response.key]))


def require_accepted(family: Law, model: Model) -> None:
    y, name = model.sample.y.floats(), shorten(model.design.formula.response.typed)
    values = set(y)
    if not all(map(family.accepts, values)):
        row = next(row for row, value in enumerate(y) if not family.accepts(value))
        remedy = "Correct it, or leave such rows out with where="
        if isinstance(family, Binary):
            condition = f"== {number(max(y), 15)}" if len(values) == 2 else "> 0"
            remedy = f"Say which values count as 1, as in I({name} {condition})"
        raise DataError(
            f"The response must be {family.values}, but {name} is "
            f"{repr(y[row]).removesuffix('.0')} in {model.sample.place(row)}. {remedy}."
        )
    if len(values) == 1 and family.best_direction(y[0]):
        raise DataError(
            f"{name} is {number(y[0])} in every row used, so there is nothing to explain. "
            "The model needs rows with other values too."
        )
    sizes = [("response", Fraction(max(map(abs, values)) or 1))]
    for what, x in ("weight", model.sample.weights), ("row's exposure", model.sample.exposure):
        if x is not None:
            sizes += [(what, Fraction(min(x.numerators), x.denominator)), (what, x.largest())]
    # A likelihood multiplies counts by weights in floats, and their product must fit in one.
    for what, size in sizes:
        if abs(power := logarithm(size) / math.log(10)) > _MOST_POWER:
            raise DataError(
                f"A {what} of about 1e{power:+.0f} is outside the range that a likelihood can "
                f"take, 1e-{_MOST_POWER} to 1e+{_MOST_POWER}. Measure it in other units."
            )
