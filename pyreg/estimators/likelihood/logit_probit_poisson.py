"""`pyreg.maximum_likelihood`, and its three usual cases: `logit`, `probit` and `poisson`."""

from __future__ import annotations

from typing import Any

from ...errors import PyregError
from ...fitting.options import options_and_reading
from ...methods.families import Binary, Family, Logit, Poisson, Probit
from ...tables.reading import open_data
from .likelihood_fit import BinaryFit, LikelihoodFit, PoissonFit
from .maximum import Top
from .response import learn_for


def maximum_likelihood(family: Family, formula: str, data: Any, **options: Any) -> LikelihoodFit:
    """Fit the model of any family, such as one of your own: see methods/families.py.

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
    own, reading = options_and_reading(family.name, options)
    if own.workers not in (None, 1):
        raise PyregError(
            f"{family.name} goes through the rows at every step, and so holds them all in one "
            "process. Leave workers= out."
        )
    if own.absorb and not isinstance(family, Poisson):
        raise PyregError(
            f"{family.name} cannot absorb effects: with few rows to a group, estimating them "
            "biases every slope. If the groups are large, add dummies, as in C(firm). Otherwise "
            "use a linear model: ols with absorb=."
        )
    table = open_data(data, **reading)
    model = learn_for(family, own.design(formula, table.names), table)
    top = Top(family, model)
    inference = top.inference(model.covariance(own))
    if isinstance(family, Binary):
        return BinaryFit(top, inference)
    if isinstance(family, Poisson):
        return PoissonFit(top, inference)
    return LikelihoodFit(top, inference)


def logit(formula: str, data: Any, **options: Any) -> LikelihoodFit:
    """Fit P(y = 1) = 1/(1 + exp(−x'β)) by maximum likelihood.

    The response is 0 or 1, true or false, a comparison such as I(hours > 0), or a category with
    two levels. The options are those of `ols`, but for `absorb` and `workers`.

    >>> fit = logit("y ~ x", {"x": [0, 0, 1, 1, 1, 1], "y": [0, 1, 0, 1, 1, 1]})
    >>> round(fit.coef["x"], 4)  # the log of the odds ratio, which is 3
    1.0986
    """
    return maximum_likelihood(Logit(), formula, data, **options)


def probit(formula: str, data: Any, **options: Any) -> LikelihoodFit:
    """Fit P(y = 1) = Φ(x'β) by maximum likelihood. The response and options are as for `logit`.

    >>> fit = probit("y ~ x", {"x": [0, 0, 1, 1, 1, 1], "y": [0, 1, 0, 1, 1, 1]})
    >>> round(fit.coef["x"], 4)  # the normal's upper quartile
    0.6745
    """
    return maximum_likelihood(Probit(), formula, data, **options)


def poisson(formula: str, data: Any, **options: Any) -> LikelihoodFit:
    """Fit E(y) = exp(x'β) to counts, by maximum likelihood.

    The options are those of `ols`, but for `workers`.

    >>> fit = poisson("y ~ x", {"x": [0, 0, 1, 1], "y": [0, 2, 1, 3]})
    >>> round(fit.coef["x"], 4)  # the mean doubles
    0.6931
    """
    return maximum_likelihood(Poisson(), formula, data, **options)
