"""`pyreg.vif`: the variance inflation factor of each coefficient."""

from __future__ import annotations

from fractions import Fraction
from typing import Any

from ..errors import PyregError
from ..exact import rounded
from ..fitting.estimates import ByTerm
from ..fitting.fit import Fit
from ..fitting.on_sums import RegressionOnSums
from ..fitting.working_regression import require_assumption
from ..methods.regressors import variance_inflation
from ..numeric.products import ONE
from ..numeric.tolerances import ZERO_SHARE
from ..output.document import Block, Heading, Paragraph, Printable, Table
from ..output.numbers import fixed

LARGE_VIF = 10


def vif(fit: Fit) -> Inflation:
    """How much collinearity inflates the variance of each coefficient but the intercept.

    >>> from pyreg import ols
    >>> vif(ols("y ~ a + b", {"a": [0, 0, 1, 1], "b": [0, 1, 1, 2], "y": [1, 0, 2, 5]}))["a"]
    2.0
    """
    require_assumption(fit, "collinearity")
    regression, total_ss, diagonal, note = fit.regression, {}, [], ""
    for j, (name, key) in enumerate(zip(fit.coef, regression.keys)):
        if key == ONE:
            continue
        diagonal.append(Fraction(regression.estimate.XtX_inverse[j, j]))
        # SSTⱼ is taken about the mean only if the other columns can make a constant.
        if regression.absorbed:
            total_ss[name] = RegressionOnSums(regression.sums, [], response=key).residual_ss
            note = "R² is a share of the variation that the absorbed effects leave."
        elif regression.constant and not regression.constant[j]:
            total_ss[name] = regression.products.centred(key, key)
        else:
            total_ss[name] = regression.products[key, key]
            note = "Where the other terms make no constant, R² is uncentred."
    if not total_ss:
        raise PyregError("The model has only an intercept, so nothing can be collinear.")
    return Inflation(total_ss, diagonal, note)


class Inflation(Printable, ByTerm[float]):
    """A mapping from each term to its factor, which prints as a table.

    `total_ss` has each term's own variation, and `r2` the share of it that the others explain.
    """

    def __init__(self, total_ss: dict[str, Fraction], diagonal: list[Fraction], note: str) -> None:
        found = variance_inflation(list(total_ss.values()), diagonal)
        ByTerm.__init__(self, total_ss, (rounded(factor) for factor, _ in found))
        self.total_ss = ByTerm(total_ss, total_ss.values())
        self.r2 = ByTerm(total_ss, (float(r2) if r2 > ZERO_SHARE else 0.0 for _, r2 in found))
        self.note = note

    def to_dict(self) -> dict[str, Any]:
        return dict(self)

    def blocks(self) -> list[Block]:
        rows = [[x, fixed(v), fixed(self.r2[x], 4), fixed(v**0.5)] for x, v in self.items()]
        text = (
            "The last column is how many times larger the classical standard error is than if the "
            f"term were unrelated to the others. A VIF over {LARGE_VIF} is often called "
            f"large, but is normal and harmless among powers and interactions. {self.note}"
        )
        table = Table(["", "VIF", "R² on the others", "√VIF"], rows)
        return [Heading("Variance inflation factors"), table, Paragraph(text.strip())]
