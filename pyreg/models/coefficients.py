"""The table of estimates that linear and nonlinear fits share."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import cached_property

from ..exact import rounded
from ..inference import confidence_interval, critical_t, standard_error, t_test
from ..output.document import Table
from ..output.numbers import fixed, number, p_value, percent
from ..regression.by_term import ByTerm


class Coefficients:
    """Estimates with their variances, and the t tests and intervals that follow from them."""

    def __init__(
        self, names: Sequence[str], b: Sequence[Fraction], variances: Sequence[Fraction], df: int
    ) -> None:
        self._names, self._pairs, self._df = names, list(zip(b, variances)), df
        self.coef = ByTerm(names, map(rounded, b))
        self.se = ByTerm(names, map(standard_error, variances))

    @cached_property
    def t_and_p(self) -> tuple[Mapping[str, float], Mapping[str, float]]:
        """Of each coefficient against zero, two-sided. An exact fit defines neither."""
        outcomes = [
            t_test(b, variance, self._df) if variance else None for b, variance in self._pairs
        ]
        return (
            ByTerm(self._names, (o.statistic if o else math.nan for o in outcomes)),
            ByTerm(self._names, (o.p if o else math.nan for o in outcomes)),
        )

    def conf_int(self, level: float) -> Mapping[str, tuple[float, float]]:
        c = critical_t(self._df, level)
        return ByTerm(self._names, (confidence_interval(b, v, c) for b, v in self._pairs))

    def table(self, level: float = 0.95) -> Table:
        if not any(self.se.values()):
            return Table(["", "Estimate"], [[name, number(b, 12)] for name, b in self.coef.items()])
        (t, p), intervals = self.t_and_p, self.conf_int(level)
        rows = [
            [name, number(b), number(self.se[name]), fixed(t[name]), p_value(p[name])]
            + [number(end, 4) for end in intervals[name]]
            for name, b in self.coef.items()
        ]
        ends = [f"{percent(level)} low", f"{percent(level)} high"]
        return Table(["", "Estimate", "Std. error", "t", "p", *ends], rows)
