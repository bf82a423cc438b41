"""`pyreg.vif`: the variance inflation factor of each coefficient."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from ..errors import PyregError
from ..estimators.ols.ols import require_ols
from ..exact import rounded
from ..fitting.estimates import ByTerm
from ..fitting.fit import Fit
from ..fitting.on_sums import RegressionOnSums
from ..methods.regressors import r2_on_the_others, variance_inflation
from ..numeric.products import ONE
from ..output.document import Block, Heading, Paragraph, Printable, Table
from ..output.numbers import fixed

LARGE_VIF = 10


def vif(fit: Fit) -> Inflation:
    """The variance inflation factor of each coefficient but the intercept.

    >>> from pyreg import ols
    >>> vif(ols("y ~ a + b", {"a": [0, 0, 1, 1], "b": [0, 1, 1, 2], "y": [1, 0, 2, 5]}))["a"]
    2.0
    """
    return inflation_in(require_ols(fit).regression, list(fit.coef))


def inflation_in(regression: RegressionOnSums, names: Sequence[str]) -> Inflation:
    products, factors, total_ss, note = regression.products, {}, {}, ""
    for j, (name, key) in enumerate(zip(names, regression.keys)):
        if key == ONE:
            continue
        # SSTⱼ is taken about the mean only if the other columns can make a constant.
        has_constant = regression.constant and not regression.constant[j]
        if not has_constant:
            note = "Where the other terms make no constant, R² is uncentred."
        if regression.absorbed:
            total_ss[name] = RegressionOnSums(regression.sums, [], response=key).residual_ss
        elif has_constant:
            total_ss[name] = products.centred(key, key)
        else:
            total_ss[name] = products[key, key]
        diagonal = Fraction(regression.estimate.XtX_inverse[j, j])
        factors[name] = rounded(variance_inflation(total_ss[name], diagonal))
    if not factors:
        raise PyregError("The model has only an intercept, so nothing can be collinear.")
    if regression.absorbed:
        note = "R² is a share of the variation that the absorbed effects leave."
    return Inflation(factors, total_ss, note)


class Inflation(Printable, ByTerm[float]):
    """A mapping from each term to its factor, which prints as a table.

    `total_ss` has each term's own variation, and `r2` the share of it that the others explain.
    """

    def __init__(self, factors: dict[str, float], total_ss: dict[str, Fraction], note: str) -> None:
        ByTerm.__init__(self, factors, factors.values())
        self.total_ss = ByTerm(total_ss, total_ss.values())
        self.r2: ByTerm[float] = ByTerm(factors, map(r2_on_the_others, factors.values()))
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
