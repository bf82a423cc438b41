"""How much precision is lost because the regressors move together?

A coefficient is estimated from the part of its regressor that the others cannot explain:

    Var(bⱼ) = σ² / (SSTⱼ (1 − Rⱼ²)),

where SSTⱼ is the regressor's own variation and Rⱼ² the share that the others explain. The factor
1/(1 − Rⱼ²) is its variance inflation. Since Var(bⱼ)/σ² is on the diagonal of (X'X)⁻¹, no further
regression is needed. A large factor breaks no assumption: the standard errors already show it.
"""

from __future__ import annotations

from fractions import Fraction
from typing import Any

from ..errors import PyregError
from ..exact import rounded
from ..models.linear_fit import LinearFit, require_linear
from ..numeric.products import ONE
from ..output.document import Block, Heading, Paragraph, Printable, Table
from ..output.numbers import fixed
from ..regression.by_term import ByTerm
from ..regression.linear import Regression

LARGE_VIF = 10


def vif(fit: LinearFit) -> Inflation:
    """The variance inflation factor of each coefficient but the intercept.

    >>> from pyreg import ols
    >>> vif(ols("y ~ a + b", {"a": [0, 0, 1, 1], "b": [0, 1, 1, 2], "y": [1, 0, 2, 5]}))["a"]
    2.0
    """
    regression = require_linear(fit).regression
    factors, uncentred = {}, False
    for j, column in enumerate(fit.regressors):
        if column.key == ONE:
            continue
        # SSTⱼ is taken about the mean only if the other columns can make a constant.
        has_constant = regression.constant and not regression.constant[j]
        uncentred |= not (has_constant or fit.design.absorb)
        baseline = Regression(regression.sums, [ONE] if has_constant else [], column.key)
        diagonal = regression.estimate.XtX_inverse[j, j]
        factors[column.name] = rounded(baseline.residual_ss * Fraction(diagonal))
    if not factors:
        raise PyregError("The model has only an intercept, so nothing can be collinear.")
    note = "Where the other terms make no constant, R² is uncentred." if uncentred else ""
    if fit.design.absorb:
        note = "R² is a share of the variation that the absorbed effects leave."
    return Inflation(factors, note)


class Inflation(Printable, ByTerm[float]):
    """A mapping from each term to its factor, which prints as a table."""

    def __init__(self, factors: dict[str, float], note: str) -> None:
        ByTerm.__init__(self, factors, factors.values())
        self.note = note

    def to_dict(self) -> dict[str, Any]:
        return dict(self)

    def blocks(self) -> list[Block]:
        rows = [[name, fixed(v), fixed(1 - 1 / v, 4), fixed(v**0.5)] for name, v in self.items()]
        text = (
            "The last column is how many times larger the classical standard error is than if the "
            f"term were unrelated to the others. A VIF over {LARGE_VIF} is often called "
            f"large, but is normal and harmless among powers and interactions. {self.note}"
        )
        table = Table(["", "VIF", "R² on the others", "√VIF"], rows)
        return [Heading("Variance inflation factors"), table, Paragraph(text.strip())]
