"""`pyreg.reported`: a fit known only by a few of its numbers, which refuses to guess the rest."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cached_property
from itertools import pairwise
from typing import Any, NoReturn

from ...errors import DataError, FormulaError, PyregError, listing, quote
from ...exact import Number, built_in, rounded
from ...fitting.estimates import CLASSICAL, ByTerm, Inference
from ...fitting.model import Model
from ...fitting.on_sums import SampleSums, TooFewRows
from ...fitting.options import Options, require_whole
from ...fitting.passes import Census
from ...formula.constants import constant
from ...formula.design import columns_in
from ...formula.expression import Parser
from ...formula.sample import Sample
from ...formula.terms import parse_sides
from ...inference import Outcome, f_outcome
from ...matrix import Matrix
from ...moments import Sums
from ...numeric.column import Column
from ...numeric.kernels import combination
from ...numeric.products import ONE, Products
from ...numeric.tolerances import DIGITS
from ...tables.source import Names
from ...variation import Variation, error_variance
from .ols import OlsFit


def reported(
    formula: str, *, coef: Any, se: Any, n: int, r2: Number = None, residual_ss: Number = None
) -> ReportedFit:
    """The fit that a printed table describes, as far as its numbers go.

    `coef` and `se` are lists, with the intercept first and any interactions last. The standard
    errors are taken to be classical. Whatever needs a covariance of two estimates is refused.

    >>> reported("y ~ x", coef=[1, 0.6], se=[0.5, 0.2], n=20).t["x"]
    3.0
    """
    model = model_without_data(formula, n)
    _, right = parse_sides(Parser(formula))
    added = [x for x in right.args if right.op == "+" and x.op not in ("neg", "number")]
    if any(a.op in ("*", ":") and b.op not in ("*", ":") for a, b in pairwise(added)):
        raise FormulaError("Write the interactions last, and give the numbers in that order.")
    b, errors = _by_term("coef", coef, model.names), _by_term("se", se, model.names)
    r2 = None if r2 is None else typed_number("r2", r2)
    residual_ss = None if residual_ss is None else typed_number("residual_ss", residual_ss)
    if min(errors) <= 0 or (residual_ss is not None and residual_ss <= 0):
        raise DataError("Each standard error, and residual_ss=, must be above 0. Check the table.")
    if r2 is not None and not 0 <= r2 < 1:
        raise DataError("r2= must be at least 0 and below 1: write 35% as 0.35.")
    return ReportedFit(model, b, errors, r2, residual_ss)


def typed_number(option: str, value: object) -> Fraction:
    """The decimal or fraction that a value spells: 0.1 is 1/10, and not the float nearest to it."""
    with suppress(FormulaError):
        parser = Parser(str(value))
        if (found := constant(parser.expression())) is not None and parser.accept(""):
            return found
    raise DataError(f"{option}= takes numbers such as 1700, -0.25 or 28/55, not {quote(value)}.")


def _by_term(option: str, values: Any, names: Sequence[str]) -> list[Fraction]:
    if not isinstance(values := built_in(values), list | tuple) or len(values) != len(names):
        raise DataError(f"{option}= takes a list with one number for each of {listing(names)}.")
    return [typed_number(option, value) for value in values]


def model_without_data(formula: str, n: int) -> Model:
    """Its variables are those that the formula names, and each term has one coefficient."""
    require_whole("n", n, 1, 10**12, may_be_none=False)
    parts = [part for side in parse_sides(Parser(formula)) for part in side.walk()]
    if any(part.op in ("C", ".") for part in parts):
        raise FormulaError('With no data to expand C() or ".", name each regressor and dummy.')
    design = Options().design(formula, Names(list(dict.fromkeys(columns_in(parts)))))
    model = Model(design, Census(), SampleSums(Products([], Sums(int(n), Matrix([]), [], 0), {})))
    if n <= len(model.names):
        raise TooFewRows(n, len(model.names))
    return model


class ReportedInference(Inference):
    """Estimates and perhaps their variances: the diagonal of V, and nothing off it."""

    is_exact = False

    def __init__(self, fit: ReportedFit, b: Sequence[Fraction], se: Sequence[Fraction]) -> None:
        self.names, self.b, self.df = tuple(fit.model.names), b, fit.df_residual
        self.covariance, self.digits, self._fit = CLASSICAL, 2 * DIGITS, fit
        self.coef = ByTerm(self.names, map(rounded, b))
        if se:
            self.se, self._variances = ByTerm(self.names, map(rounded, se)), [s * s for s in se]

    def __getattr__(self, name: str) -> Any:
        if name in ("classical_V", "se", "_variances"):
            self._fit.refuse("the covariances of the estimates")
        raise AttributeError(name)

    def variance(self, a: Sequence[Fraction]) -> Fraction:
        """Var(b₁ + b₂) has a term 2 Cov(b₁, b₂), so only a multiple of one estimate is settled."""
        if len(used := [name for name, factor in zip(self.names, a) if factor]) > 1:
            self._fit.refuse(f"the covariances of the estimates of {listing(used)}")
        return sum((factor**2 * v for factor, v in zip(a, self._variances)), Fraction(0))

    _delta_variance = variance

    def wald_test(self, R: Matrix, r: Sequence[Fraction] | None = None) -> Outcome:
        """R² settles one joint test: that every slope is zero."""
        has_intercept = self._fit.is_centred and any(row[0] for row in R)
        if len(R) < len(self.b) - self._fit.is_centred or has_intercept or any(r or ()):
            self._fit.refuse("the covariances of the estimates, or the restricted fit for f_test")
        return self._fit.overall_test


class ReportedFit(OlsFit):
    """It has no regression behind it, so whatever asks for one is refused."""

    function, estimator, is_exact, has_sums = "reported", "Reported OLS", False, False

    def __init__(
        self,
        model: Model,
        b: Sequence[Fraction],
        se: Sequence[Fraction] = (),
        r2: Fraction | None = None,
        residual_ss: Fraction | None = None,
    ) -> None:
        self.model, self._residual_ss = model, residual_ss
        self.is_centred = ONE in model.keys
        self.inference, self._slopes = ReportedInference(self, b, se), len(b) - self.is_centred
        if r2 is None and se and self._slopes == 1:  # then F is t², which gives R²
            r2 = b[-1] ** 2 / (b[-1] ** 2 + self.df_residual * se[-1] ** 2)
        self._r2, self.scalars = r2, ["n", "df_residual"]
        if r2 is not None:
            self.scalars += ["r2", "adj_r2", "f", "f_p"] if self._slopes else ["r2", "adj_r2"]
        if residual_ss is not None:
            self.scalars += ["sigma", "residual_ss"]

    def refuse(self, needed: str) -> NoReturn:
        raise PyregError(f"The reported numbers do not settle this. It needs {needed}.")

    @cached_property
    def regression(self) -> NoReturn:  # type: ignore[override]
        self.refuse("the data, for ols, or their sums, for from_sums")

    @property
    def df_residual(self) -> int:
        return self.n - len(self.regressors)

    @property
    def shares(self) -> Variation:
        """The split of the variation, as shares of the total."""
        if self._r2 is None:
            self.refuse("R², as r2=")
        return Variation(1, 1 - self._r2, self._slopes, self.df_residual)

    @property
    def variation(self) -> Variation:
        residual_ss = self.error_variance * self.df_residual
        total_ss = residual_ss / self.shares.residual_ss
        return self.shares._replace(total_ss=total_ss, residual_ss=residual_ss)

    @property
    def error_variance(self) -> Number:
        if self._residual_ss is None:
            self.refuse("the residual sum of squares, as residual_ss=")
        return error_variance(self._residual_ss, self.df_residual)

    @property
    def r2(self) -> float:
        return rounded(self.shares.r2)

    @property
    def adj_r2(self) -> float:
        return rounded(self.shares.adj_r2)

    @cached_property
    def overall_test(self) -> Outcome:
        if not self._slopes:
            self.refuse("a regressor")
        return f_outcome(self.shares.f, self._slopes, self.df_residual)

    def index_at(self, sample: Sample) -> Column:
        return combination(self.gradient_at(sample), self.inference.b)

    def statistics(self) -> Iterator[list[str]]:
        return self.goodness_of_fit()

    def facts(self) -> dict[str, str | float]:
        return {} if self._r2 is None else super().facts()

    def notes(self) -> Iterator[str]:
        yield "These results come from reported numbers, and carry their rounding."
