"""Estimates with their covariance, from which every fit takes its tests and intervals."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from decimal import Decimal
from fractions import Fraction
from functools import cached_property, partial
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from .. import inference as chapter
from ..distributions import FisherF
from ..elimination import PivotRule, diagonal_pivot, eliminate, null_space
from ..errors import PyregError, SingularMatrixError, counted, quote, suggestion
from ..exact import Number, exact, rounded
from ..formula.sample import Blocks
from ..guard_digits import working_digits
from ..inference import Outcome, f_outcome, standard_error
from ..matrix import Matrix, Vector
from ..numeric.column import Column, Values
from ..numeric.solver import decimals, to_decimal
from ..numeric.tolerances import DIGITS, ZERO_SHARE, ZERO_VARIANCE
from .on_sums import RegressionOnSums, nested_residual_ss

if TYPE_CHECKING:
    from .sandwiches import Filling, Scorer


class Covariance:
    """A way to estimate V. This is the classical one, and sandwiches.py has the robust ones."""

    label = "classical"  # in a table of several fits
    description = "classical"
    allows_for = ""  # what it is robust to, in words
    filling_in_words = ""
    is_classical = True
    allows_correlation = False  # between the errors of different rows
    follows_time = False  # and so needs the rows' order
    uses_leverage = False
    cluster_count = 0  # known once the rows have been read
    lags: int | None = None  # the window of Newey and West
    options: Mapping[str, object] = {}  # the keywords of a fit that ask for it

    @property
    def notes(self) -> list[str]:
        """What a test says of it, which is nothing if it is classical."""
        return [] if self.is_classical else [f"Standard errors: {self.description}."]

    def too_singular_for(self, q: int) -> SingularMatrixError:
        return SingularMatrixError(
            f"The covariance, {self.description}, is singular, or too nearly so to judge "
            f"{counted(q, 'restriction')}. Test fewer at once (fewer than there are clusters), "
            "or use another covariance."
        )

    def applied_to(
        self,
        classical: Inference,
        regression: RegressionOnSums,
        blocks: Blocks,
        scorer: Scorer | None = None,
    ) -> Inference:
        """The same estimates with this V, from the regression's bread and, by default, scores."""
        return classical

    def filling(self, scorer: Scorer, blocks: Blocks) -> Filling:
        raise NotImplementedError("only a sandwich has a filling")

    def __repr__(self) -> str:
        return self.description


CLASSICAL = Covariance()


class Figures(NamedTuple):
    """What is reported of one estimate. Its t and p test it against zero."""

    estimate: float
    se: float
    t: float
    p: float
    interval: tuple[float, float]


class Inference:
    """Named estimates b, their covariance V in Decimals, and the `df` of their t and F tests.

    With infinite `df`, the tests are normal and χ². sandwiches.py has a subclass with a robust V.
    The classical V is then the yardstick by which a robust variance counts as zero.
    """

    def __init__(
        self,
        names: Sequence[str],
        b: Sequence[Fraction],
        classical_V: Matrix,
        df: float,
        digits: int = 2 * DIGITS,
        covariance: Covariance = CLASSICAL,
    ) -> None:
        self.names, self.b, self.df, self.digits = tuple(names), b, df, digits
        self.covariance, self.classical_V = covariance, classical_V
        self._variances = [Fraction(max(v, 0)) for v in self._diagonal()]  # 0 may round below 0
        self.coef = ByTerm(names, map(rounded, b))
        self.se = ByTerm(names, map(standard_error, self._variances))

    @cached_property
    def V(self) -> Matrix:
        return self.classical_V

    def _diagonal(self) -> Vector:
        return self.V.diagonal

    @property
    def is_exact(self) -> bool:
        """Whether the fit leaves no error for a test to measure."""
        return not any(self.classical_V.diagonal)

    @cached_property
    def outcomes(self) -> list[Outcome | None]:
        """Of each coefficient against zero, two-sided; None where it has no variance."""
        pairs = zip(self.b, self._variances)
        return [chapter.t_test(b, variance, self.df) if variance else None for b, variance in pairs]

    @cached_property
    def t(self) -> Mapping[str, float]:
        return ByTerm(self.names, (test.statistic if test else math.nan for test in self.outcomes))

    @cached_property
    def p(self) -> Mapping[str, float]:
        return ByTerm(self.names, (test.p if test else math.nan for test in self.outcomes))

    def conf_int(self, level: float = 0.95) -> Mapping[str, tuple[float, float]]:
        return ByTerm(self.names, self.intervals(self.b, self._variances, level))

    def intervals(
        self, estimates: Values, variances: Values, level: float
    ) -> list[tuple[float, float]]:
        """For any quantities whose variances come from this V."""
        critical = chapter.critical_t(self.df, level)
        return chapter.confidence_intervals(estimates, variances, critical)

    def variance(self, a: Sequence[Fraction]) -> Fraction:
        """That of the combination a'b."""
        with working_digits(self.digits):
            R = decimals(Matrix([a]))
            return self._unless_negligible(lambda V: chapter.covariance_of_combinations(V, R)[0, 0])

    def delta_method(
        self, value: Number, gradient: Sequence[Number], level: float = 0.95
    ) -> Figures:
        """For any function of b, given its value and its derivative in each coefficient."""
        [value], variance = exact([value]), self._delta_variance(exact(gradient))
        value = unless_solver_error(value, Fraction(0), variance)
        test = chapter.t_test(value, variance, self.df) if variance else None
        t, p = (test.statistic, test.p) if test else (math.nan, math.nan)
        [interval] = self.intervals([value], [variance], level)
        return Figures(rounded(value), standard_error(variance), t, p, interval)

    def _delta_variance(self, gradient: Sequence[Fraction], /) -> Fraction:
        from ..methods.derivatives import delta_variance

        with working_digits(self.digits):
            return self._unless_negligible(partial(delta_variance, list(map(to_decimal, gradient))))

    def _unless_negligible(self, variance_from: Callable[[Matrix], Decimal]) -> Fraction:
        """A variance, or zero if it is nothing beside what the classical V would give."""
        mine = variance_from(self.V)
        usual = mine if self.V is self.classical_V else variance_from(self.classical_V)
        return Fraction(mine if mine > ZERO_VARIANCE * usual else 0)

    def variances(self, X: Sequence[Column]) -> Column:
        """The same for each row of these columns, all at once."""
        mine = chapter.mean_variances(self.V, X)
        if self.covariance.is_classical:
            return mine
        margins = mine - chapter.mean_variances(self.classical_V, X) * ZERO_VARIANCE
        return mine * Column([int(margin > 0) for margin in margins.numerators])

    def without_variance(self) -> list[str]:
        """The coefficients whose variance is zero."""
        triples = zip(self.names, self._variances, self.classical_V.diagonal)
        with working_digits(self.digits):
            return [name for name, mine, usual in triples if mine <= ZERO_VARIANCE * usual]

    def wald_test(self, R: Matrix, r: Sequence[Fraction] | None = None) -> Outcome:
        """Of Rβ = r, or of Rβ = 0."""
        if 0 < self.covariance.cluster_count <= len(R):
            raise self.covariance.too_singular_for(len(R))
        with working_digits(self.digits):
            R = decimals(R)
            b = list(map(to_decimal, self.b))
            nulls = [0] * len(R) if r is None else list(map(to_decimal, r))
            V = self._V_as_needed_by(R)
            try:
                statistic = Fraction(chapter.wald_statistic(b, V, R, nulls, self._pivot_rule(R)))
            except SingularMatrixError:
                raise self.covariance.too_singular_for(len(R)) from None
        return f_outcome(statistic if statistic > ZERO_SHARE**2 else 0, len(R), self.df)

    def slopes_test(self, constant: Sequence[Fraction] | None) -> Outcome | None:
        """That Xβ is constant: β is a multiple of the c with Xc = 1, or else is zero."""
        R = null_space(Matrix([constant])) if constant else Matrix.identity(len(self.b))
        try:
            return self.wald_test(R) if len(R) else None
        except SingularMatrixError:
            return None

    def _V_as_needed_by(self, R: Matrix) -> Matrix:
        """V, or any matrix that gives the same RVR'."""
        return self.V

    def _pivot_rule(self, R: Matrix) -> PivotRule:
        """For RVR'. A pivot counts as zero if it is negligible beside the classical V's pivot."""
        usual = chapter.covariance_of_combinations(self.classical_V, R)
        # These are found only if the diagonal, which bounds them, will not do.
        usual_pivots: list[Decimal] = []

        def unless_negligible(rows: Sequence[Vector], top: int, j: int) -> int | None:
            if rows[j][j] > ZERO_VARIANCE * usual[j, j]:
                return j
            if not usual_pivots:
                steps = eliminate(usual, choose_pivot=diagonal_pivot).steps
                usual_pivots.extend(step.pivot for step in steps)
            return j if rows[j][j] > ZERO_VARIANCE * usual_pivots[j] else None

        return unless_negligible


def require_residuals(inference: Inference) -> None:
    if inference.is_exact:
        raise PyregError(
            "The fit is exact, so there is no error variance to base a test on. "
            "Check that the response was not computed from the regressors."
        )


def unless_solver_error(estimate: Fraction, null: Fraction, variance: Fraction) -> Fraction:
    """The estimate, or the null value itself if only the solver's last digits part the two."""
    return null if (estimate - null) ** 2 < ZERO_SHARE**2 * variance else estimate


def classical_V(regression: RegressionOnSums) -> Matrix:
    with working_digits(regression.digits):
        residual_ss = to_decimal(regression.residual_ss)
        return chapter.coefficient_covariance(regression.estimate._replace(residual_ss=residual_ss))


def inference_of(
    regression: RegressionOnSums,
    names: Sequence[str] = (),
    covariance: Covariance = CLASSICAL,
    blocks: Blocks | None = None,
) -> Inference:
    """Without names, coefficients are called by their keys. A robust V needs the rows' blocks."""
    names, digits = names or list(map(str, regression.keys)), 2 * regression.digits
    V = classical_V(regression)
    classical = Inference(names, regression.b, V, regression.df_residual, digits)
    return classical if blocks is None else covariance.applied_to(classical, regression, blocks)


def nested_f(smaller: RegressionOnSums, larger: RegressionOnSums) -> Outcome:
    """The classical F test of a regression against a larger one that contains it."""
    q, df = smaller.df_residual - larger.df_residual, larger.df_residual
    restricted_ss, residual_ss = nested_residual_ss(smaller, larger)
    if not residual_ss:
        return Outcome(math.inf, FisherF(q, df))
    return f_outcome(chapter.nested_f_statistic(restricted_ss, residual_ss, q, df), q, df)


def test_of_last(
    regression: RegressionOnSums, covariance: Covariance, blocks: Blocks, q: int
) -> Outcome:
    """That the last q coefficients are zero. Its F is infinite if they make the fit exact."""
    if not q:
        raise PyregError("There is nothing to test: the model can already fit what would be added.")
    if regression.is_exact:
        return Outcome(math.inf, FisherF(q, regression.df_residual))
    inference = inference_of(regression, (), covariance, blocks)
    return inference.wald_test(Matrix(Matrix.identity(len(regression.b)).rows[-q:]))


Value = TypeVar("Value")


class UnknownTerm(PyregError, KeyError):
    """The fit has no coefficient of this name."""

    __str__ = PyregError.__str__


class ByTerm(Mapping[str, Value]):
    """Looking a term up forgives other spellings of it: `I(x ** 2)` finds `x^2`."""

    def __init__(self, names: Iterable[str], values: Iterable[Value]) -> None:
        self._values = dict(zip(names, values))

    def __getitem__(self, name: str) -> Value:
        if name in self._values:
            return self._values[name]
        return self._values[find_term(name, self._values)]

    def __iter__(self) -> Iterator[str]:
        return iter(self._values)

    def __len__(self) -> int:
        return len(self._values)

    def __repr__(self) -> str:
        return repr(self._values)


def find_term(wanted: object, names: Iterable[str]) -> str:
    """The one name that `wanted` is a spelling of."""
    names = list(names)
    if wanted in names:
        return str(wanted)
    matches = [name for name in names if _loose(name) == _loose(str(wanted))]
    if len(matches) != 1:
        raise UnknownTerm(f"The model has no term {quote(wanted)}. {suggestion(wanted, names)}")
    return matches[0]


def _loose(name: str) -> list[str]:
    text = re.sub(r"[\s`\[\]]", "", name).replace("**", "^")
    text = re.sub(r",(k=)?1\)", ")", text)  # lag(x, 1) is lag(x)
    text = re.sub(r"lag\(([^,:]*),0\)", r"\1", text)  # and lag(x, 0) is x
    return sorted(re.sub(r"^I?\((.*)\)$", r"\1", part).casefold() for part in text.split(":"))
