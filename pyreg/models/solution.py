"""From a tally to the estimates, or to the reason that there are none.

Fixed effects need no column each. By the Frisch–Waugh–Lovell theorem, a dummy for every group
gives the same slopes as regressing deviations from group means on one another, and the sums of
those deviations follow from the groups' totals. A second factor then enters as dummies, which are
solved for but not reported.

Theory: proofs/test_fixed_effects.py.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from fractions import Fraction
from typing import NamedTuple

from ..errors import DataError, FormulaError, counted, listing, quote
from ..formula.coding import Regressor, regressors
from ..formula.design import EFFECT, RESPONSE, Design, column_key
from ..numeric.pivots import Dependence
from ..numeric.products import ONE, Key, Products
from ..numeric.solver import Regression, independent, regress
from ..variation import Variation, centred_ss
from .tally import Tally


class Solution(NamedTuple):
    design: Design
    tally: Tally
    regressors: list[Regressor]
    hidden: list[Key]  # the dummies of further absorbed factors; they come first in `regression`
    products: Products  # within groups, if effects are absorbed
    regression: Regression
    variation: Variation
    constant: tuple[Fraction, ...] | None  # the c with Xc = 1, if the regressors span a constant

    @property
    def n(self) -> int:
        return self.products.n

    @property
    def names(self) -> list[str]:
        return [regressor.name for regressor in self.regressors]

    @property
    def b(self) -> tuple[Fraction, ...]:
        return self.regression.b[len(self.hidden) :]

    @property
    def absorbed(self) -> int:
        """The number of parameters that the absorbed effects stand for."""
        return int(self.n - self.variation.df_residual - len(self.regressors))

    @property
    def is_centred(self) -> bool:
        return bool(self.constant or self.design.absorb)

    @property
    def is_exact(self) -> bool:
        return not self.regression.residual_ss

    @property
    def response_varies(self) -> bool:
        """Whether there is anything to explain, beyond the rounding of y."""
        noise = self.products.noise({RESPONSE: Fraction(1)}) if self.is_exact else 0
        return bool(self.variation.total_ss > noise * noise)


def solve_tally(tally: Tally) -> Solution:
    design = tally.design._replace(calendar=tally.calendar, categorical=frozenset(tally.levels))
    tally.require_known_labels()
    _require_rows(tally, 0)
    tally.require_distinct_labels()
    columns = regressors(
        design.formula, tally.levels, bool(design.absorb), design.labels == "merge"
    )
    if not columns:
        raise FormulaError("The formula leaves nothing to estimate. Add a term after the ~.")
    products, hidden, groups = tally.products, [], 0
    if tally.groups:
        products, groups = tally.groups.within(products), len(tally.groups.index)
        hidden = independent(products, effect_dummies(tally.levels, design.absorb[1:]))
    keys = [*hidden, *(column.key for column in columns)]
    # A regressor that the effects absorb explains more than a lack of rows, so it is sought first.
    if not design.absorb or products.n <= groups + len(hidden):
        _require_rows(tally, groups + len(keys))
    try:
        constant, total_ss = _baseline(products, keys, hidden, bool(design.absorb))
        regression = regress(products, keys, RESPONSE, total_ss)
    except Dependence as dependence:
        from .collinearity import collinearity_error

        raise collinearity_error(dependence, columns, design) from None
    _require_rows(tally, groups + len(keys))
    # Of the two parts, the smaller is the one known to more digits.
    residual_ss, explained_ss = regression.residual_ss, regression.explained_ss
    if explained_ss < residual_ss:
        residual_ss = total_ss - explained_ss
    df_model, df_residual = len(columns) - bool(constant), products.n - groups - len(keys)
    variation = Variation(total_ss, residual_ss, df_model, df_residual)
    return Solution(design, tally, columns, hidden, products, regression, variation, constant)


def effect_dummies(levels: Mapping[str, set[str]], factors: tuple[str, ...]) -> list[Key]:
    keys = [EFFECT + name for name in factors]
    return [column_key([], [(key, level)]) for key in keys for level in sorted(levels[key])]


def _baseline(
    products: Products, keys: list[Key], hidden: list[Key], is_within: bool
) -> tuple[tuple[Fraction, ...] | None, Fraction]:
    """How the regressors make a constant, and the total sum of squares that R² is a share of."""
    yty = products[RESPONSE, RESPONSE]
    if is_within:
        return None, regress(products, hidden, RESPONSE).residual_ss if hidden else yty
    if keys[0] == ONE:
        constant = (Fraction(1), *[Fraction(0)] * (len(keys) - 1))
    else:
        ones = regress(products, keys, ONE)
        if ones.residual_ss:
            return None, yty
        constant = ones.b
    return constant, centred_ss(products[ONE, ONE], products[ONE, RESPONSE], yty)


def dropped_rows(reasons: Counter[str], rows: int) -> str:
    """A sentence on the rows left out, or nothing."""
    commonest_first = sorted(reasons, key=lambda reason: (-reasons[reason], reason))
    why = listing(f"{reasons[reason]:,} where {reason}" for reason in commonest_first)
    return why and f"{reasons.total():,} of {counted(rows, 'row')} left out: {why}."


def _require_rows(tally: Tally, parameters: int) -> None:
    n, design = tally.products.n, tally.design
    if n > parameters:
        return
    message = f"Too few rows: {n} can be used"
    if parameters:
        message += f", and a model with {counted(parameters, 'parameter')} needs at least "
        message += f"{parameters + 1}. Add rows or drop terms"
    advice = dropped_rows(tally.reasons, tally.rows)
    if tally.calendar and tally.dropped:
        advice += f" Lags follow {quote(design.time)} in steps of {tally.calendar.period}."
    for factor in design.formula.factors:
        if 2 * len(tally.levels.get(factor.key, ())) > n > 3:
            advice += f" {quote(factor.typed)} is a category with a level for nearly every row."
    raise DataError(f"{message}. {advice.strip()}".strip())
