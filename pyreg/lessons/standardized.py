"""`pyreg.standardized`: each coefficient in standard deviations, so that units do not matter."""

from __future__ import annotations

from typing import Any

from ..errors import PyregError, listing
from ..fitting.estimates import ByTerm
from ..fitting.fit import Fit, described, require_fit
from ..inference import standard_error
from ..methods.marginal_effects import StraightLine
from ..numeric.products import ONE, RESPONSE, Key
from ..output.document import Block, Heading, Paragraph, Printable, Table
from ..output.numbers import number
from ..variation import standardized_coefficient


def standardized(fit: Fit) -> Standardized:
    """By how many standard deviations y differs, for one standard deviation of each regressor.

    >>> import pyreg
    >>> fit = pyreg.ols("y ~ x", {"x": [1, 2, 3], "y": [30, 10, 20]})
    >>> standardized(fit)["x"]  # with one regressor, it is the correlation
    -0.5
    """
    require_fit(fit, "standardized")
    if not fit.regressors or not isinstance(fit.curve, StraightLine):
        raise PyregError(
            f"standardized needs the fit of a linear model, not {described(fit)}. To compare the "
            "variables of a logit, probit or Poisson fit, use marginal_effects."
        )
    return Standardized(fit)


class Standardized(Printable, ByTerm[float]):
    """The spreads are those of the rows used, with any weights and before any transformation."""

    def __init__(self, fit: Fit) -> None:
        self._fit = fit
        y_ss = fit.sums.centred(RESPONSE, RESPONSE)
        if not y_ss or not fit.regression.response_varies:
            raise PyregError(f"{fit.response} does not vary, so it has no standard deviations.")
        found = {
            x.name: standardized_coefficient(b, fit.sums.centred(x.key, x.key), y_ss)
            for x, b in zip(fit.regressors, fit.inference.b)
            if x.key != ONE
        }
        if not found:
            raise PyregError("The model has only an intercept. Add a term after the ~.")
        super().__init__(found, found.values())

    def _deviation(self, key: Key) -> str:
        n, sums = self._fit.n, self._fit.sums
        return number(standard_error(sums.centred(key, key) / sums.total_weight * n / (n - 1)))

    def to_dict(self) -> dict[str, Any]:
        return dict(self)

    def blocks(self) -> list[Block]:
        fit = self._fit
        rows = [
            [x.name, number(fit.coef[x.name]), self._deviation(x.key), number(self[x.name])]
            for x in fit.regressors
            if x.key != ONE
        ]
        note = (
            "Each is the coefficient times its term's standard deviation, over that of "
            f"{fit.response} ({self._deviation(RESPONSE)}). Its t and p are the coefficient's own."
        )
        if fit.design.weights:
            note += " The standard deviations are weighted."
        if fit.design.absorb:
            note += f" The spreads are overall, not within {listing(fit.design.absorb)}."
        return [
            Heading(f"Standardized coefficients: {fit.formula}"),
            Table(["Term", "Coefficient", "Std. deviation", "Standardized"], rows),
            Paragraph(note),
        ]
