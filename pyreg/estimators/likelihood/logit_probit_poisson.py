"""`pyreg.logit`, `probit` and `poisson`: read the rows, and climb to the likelihood's maximum."""

from __future__ import annotations

from typing import Any

from ...errors import PyregError
from ...fitting.options import Options, require_known
from ...methods.families import Binary, Family, Logit, Poisson, Probit
from ...tables.reading import open_data
from .likelihood_fit import LikelihoodFit
from .maximum import likelihood_inference, maximise
from .response import learn_for


def logit(formula: str, data: Any, **options: Any) -> LikelihoodFit:
    """Fit P(y = 1) = 1/(1 + exp(−x'β)) by maximum likelihood.

    The response is 0 or 1, true or false, a comparison such as I(hours > 0), or a category with
    two levels. The options are those of `ols`, but for `absorb` and `workers`.

    >>> fit = logit("y ~ x", {"x": [0, 0, 1, 1, 1, 1], "y": [0, 1, 0, 1, 1, 1]})
    >>> round(fit.coef["x"], 4)  # the log of the odds ratio, which is 3
    1.0986
    """
    return _fit(Logit(), formula, data, options)


def probit(formula: str, data: Any, **options: Any) -> LikelihoodFit:
    """Fit P(y = 1) = Φ(x'β) by maximum likelihood. The response and options are as for `logit`.

    >>> fit = probit("y ~ x", {"x": [0, 0, 1, 1, 1, 1], "y": [0, 1, 0, 1, 1, 1]})
    >>> round(fit.coef["x"], 4)  # the normal's upper quartile
    0.6745
    """
    return _fit(Probit(), formula, data, options)


def poisson(formula: str, data: Any, **options: Any) -> LikelihoodFit:
    """Fit E(y) = exp(x'β) to counts, by maximum likelihood.

    The options are those of `ols`, but for `workers`.

    >>> fit = poisson("y ~ x", {"x": [0, 0, 1, 1], "y": [0, 2, 1, 3]})
    >>> round(fit.coef["x"], 4)  # the mean doubles
    0.6931
    """
    return _fit(Poisson(), formula, data, options)


def _fit(family: Family, formula: str, data: Any, keywords: dict[str, Any]) -> LikelihoodFit:
    require_known(keywords)
    own = {name: keywords.pop(name) for name in Options._fields if name in keywords}
    options = Options(**own).checked()
    if options.workers not in (None, 1):
        raise PyregError(
            f"{family.name} goes through the rows at every step, and so holds them all in one "
            "process. Leave workers= out."
        )
    if options.absorb and isinstance(family, Binary):
        raise PyregError(
            f"{family.name} cannot absorb effects: with few rows to a group, estimating them "
            "biases every slope. If the groups are large, add dummies, as in C(firm). Otherwise "
            "use a linear probability model: ols with absorb=."
        )
    table = open_data(data, **keywords)
    model = learn_for(family, options.design(formula, table.names), table)
    top = maximise(family, model)
    inference = likelihood_inference(top, model.names, model.covariance(options))
    return LikelihoodFit(model, top, inference)
