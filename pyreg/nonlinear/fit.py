"""What a nonlinear fit says about the population.

Near the minimum the model is close to linear, with the derivatives J for regressors. So
V = σ̂²(J'J)⁻¹, and a prediction whose gradient is g has variance g'Vg: the delta method. Both are
large-sample results.
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from ..errors import DataError, PyregError, counted, quote, require_choice
from ..exact import rounded
from ..formula.design import Design, columns_in
from ..formula.evaluation import Evaluator
from ..formula.rows import Rows, usable_rows
from ..hypotheses.table import coefficient_table
from ..hypotheses.test import Test
from ..inference import standard_error
from ..models.census import rows_left_out
from ..models.new_rows import in_their_rows, new_frame
from ..numeric.pivots import to_decimal
from ..numeric.products import RESPONSE
from ..numeric.solver import solve_in_decimals
from ..output.document import Block, Heading, Paragraph, Printable, Table
from ..output.numbers import number
from ..regression.inference import Inference
from ..tables.memory import as_rows
from ..tables.reading import open_data
from ..tables.spelling import lines_passed_over
from .curve import evaluate, variables
from .dual import Array
from .marquardt import Point

_NO_SPLIT = (
    "A nonlinear fit's residuals are not orthogonal to its fitted values, so total = explained + "
    "residual fails, and with it R², ANOVA and the overall F. Use sigma, residual_ss or test()."
)
_ONLY_LINEAR = "This needs a linear fit from pyreg.ols. It is not offered for a fit from pyreg.nls."
_REFUSALS = {
    **dict.fromkeys(("r2", "adj_r2", "anova", "f", "f_p", "total_ss", "explained_ss"), _NO_SPLIT),
    **dict.fromkeys(("solution", "sample", "exact", "effects"), _ONLY_LINEAR),
    **dict.fromkeys(("log_likelihood", "aic", "bic"), _ONLY_LINEAR),
}


class NotOffered(PyregError, AttributeError):
    """Something that a linear fit has and a nonlinear one lacks."""


class NonlinearFit(Printable):
    """What `pyreg.nls` returns."""

    def __init__(self, design: Design, rows: Evaluator, point: Point) -> None:
        curve = point.curve
        self._design, self._f, self._b = design, curve.f, point.b
        self.formula, self.response = design.formula.text, design.formula.response.typed
        self.n, self.df_residual = curve.n, curve.n - len(point.b)
        self.is_exact = point.ss <= point.noise**2
        self._ss = Fraction(0) if self.is_exact else point.products[RESPONSE, RESPONSE]
        self._variance = self._ss / self.df_residual
        self.sigma = standard_error(self._variance)
        step = solve_in_decimals(point.products, curve.names)
        V = step.estimate.XtX_inverse * to_decimal(self._variance)
        b = list(map(Fraction, point.b.values()))
        self.inference = Inference(curve.names, b, V, self.df_residual, step.digits)
        self.coef, self.se = self.inference.coef, self.inference.se
        self.t, self.p = self.inference.t, self.inference.p
        e = Array([0.0] * self.n) if self.is_exact else Array(point.e) / curve.roots
        self.residuals, self.fitted = tuple(e.rows), tuple((curve.known[curve.y.key] - e).rows)
        self.dropped = tuple(sorted(rows.reasons))
        self._notes = [left_out(rows)] if self.dropped else []
        self._notes += lines_passed_over(rows.frame)
        self._styles = {name: column.style for name, column in rows.frame.items()}
        if self.is_exact:
            self._notes.append(
                f"This is an exact fit: the curve passes through every {quote(self.response)}, up "
                "to rounding, which leaves no error for standard errors and tests to measure."
            )

    def __getattr__(self, name: str) -> Any:
        if name in _REFUSALS:
            raise NotOffered(_REFUSALS[name])
        return object.__getattribute__(self, name)

    @property
    def residual_ss(self) -> float:
        return rounded(self._ss)

    def conf_int(self, level: float = 0.95) -> Mapping[str, tuple[float, float]]:
        return self.inference.conf_int(level)

    def predict(self, new: Any) -> list[float]:
        """The fitted value for each row of new data; nan where an input is missing."""
        rows, f = self._on(new, self._design._replace(weights=None), [])
        return in_their_rows(rows, f[0], math.nan)

    def interval(
        self, new: Any, kind: str = "mean", level: float = 0.95
    ) -> list[tuple[float, float]]:
        """For the mean of y at each new row or, with kind="prediction", for one new y there."""
        require_choice("kind", kind, ("mean", "prediction"))
        weights = self._design.weights if kind == "prediction" else None
        rows, f = self._on(new, self._design._replace(weights=weights), list(self._b))
        variances = [self.inference.variance(list(map(Fraction, g))) for g in zip(*f[1:])]
        if kind == "prediction":
            w = rows.sample.weights or [1] * len(variances)
            variances = [v + self._variance / weight for v, weight in zip(variances, w)]
        ends = self.inference.intervals(f[0], variances, level)
        return in_their_rows(rows, ends, (math.nan, math.nan))

    def _on(self, new: Any, design: Design, varying: list[str]) -> tuple[Rows, list[list[float]]]:
        """The new rows, and on them the columns of f and its derivatives."""
        source, nodes = open_data(as_rows(new)), [*self._f.walk()]
        if any(part.op == "trend" for part in nodes):
            raise PyregError("New rows have no place on a trend(). Fit with a column for time.")
        names = [name for name in [*columns_in(nodes), design.weights or ""] if name not in self._b]
        frame = new_frame(source, filter(None, names), self._styles)
        used = usable_rows(design, frame, with_response=False)
        rows = used.evaluator
        if not rows.kept:
            raise DataError(f"The new data have no row to predict. {left_out(rows)}".strip())
        known = {part.key: Array(rows.values(part).floats()) for part in design.formula.factors}
        f = evaluate(self._f, known, variables(self._b, varying))
        parts = [f.value, *map(f.slopes.get, varying)] if varying else [f]
        columns = [part.spread(len(rows.kept)) for part in parts]
        for row, values in zip(rows.kept, zip(*columns)):
            if not all(map(math.isfinite, values)):
                place = rows.first_column.place(row)
                raise DataError(f"The model is undefined in {place} of the new data. Leave it out.")
        return used, columns

    def test(self, hypothesis: str, alternative: str = "two-sided", alpha: float = 0.05) -> Test:
        """A t test of one linear restriction ("a + b = 1"), or a Wald F test of several."""
        from ..hypotheses.linear import hypothesis_test

        return hypothesis_test(self.inference, hypothesis, alternative, alpha, {})

    def to_dict(self) -> dict[str, Any]:
        numbers: dict[str, Any] = {"formula": self.formula}
        numbers |= {name: dict(getattr(self, name)) for name in ("coef", "se", "t", "p")}
        numbers |= {name: getattr(self, name) for name in ("n", "df_residual", "sigma")}
        try:
            numbers["residual_ss"] = self.residual_ss
        except PyregError:  # it fits no float
            numbers["residual_ss"] = math.nan
        return numbers | {"conf_int": dict(self.conf_int()), "notes": list(self._notes)}

    def blocks(self, level: float = 0.95) -> list[Block]:
        degrees = counted(self.df_residual, "degree")
        statistics = [
            ["Observations", f"{self.n:,}"],
            ["Residual std. error", f"{number(self.sigma)} on {degrees} of freedom"],
            *([["Weights", self._design.weights]] if self._design.weights else []),
            *([] if self.is_exact else [["Standard errors", "classical, for large samples"]]),
        ]
        heading = Heading(f"Nonlinear least squares: {self.formula}")
        tables = coefficient_table(self.inference, level), Table((), statistics, "ll")
        return [heading, *tables, *map(Paragraph, self._notes)]


def left_out(rows: Evaluator) -> str:
    return rows_left_out(Counter(rows.reasons.values()), rows.count)
