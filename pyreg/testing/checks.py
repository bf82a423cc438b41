"""What an audit asks of a routine on one problem: the exact values, and the course's identities."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from ..matrix import dot
from .calling import PER_COEFFICIENT, PER_ROW, Caller, NoAnswer
from .problems import Problem
from .truth import Quantities, Truth

# In the order of the report, where a cause comes before its effects.
THEOREMS = {
    "runs": "If X has full rank, least squares has a solution",
    "shape": "There is a coefficient for each column of X, and a residual for each row",
    "coef": "The coefficients solve the normal equations X'Xb = X'y",
    "fitted": "The fitted values are ŷ = Xb",
    "residuals": "The residuals are e = y − ŷ",
    "sigma": "The error variance is estimated by σ̂² = e'e / (n − k − 1)",
    "se": "The standard errors are the roots of the diagonal of σ̂²(X'X)⁻¹",
    "t": "t is a coefficient over its standard error",
    "p": "p is both tails of Student's t with n − k − 1 degrees of freedom",
    "r2": "R² = 1 − e'e / Σ(y − ȳ)²",
    "adj_r2": "Adjusted R² = 1 − (1 − R²)(n − 1) / (n − k − 1)",
    "f": "F = (explained / k) / (residual / (n − k − 1))",
    "zero sum": "The residuals sum to zero",
    "orthogonality": "The residuals are orthogonal to every regressor",
    "means": "The line passes through the means",
    "decomposition": "Total = explained + residual",
    "units of y": "Doubling y doubles what is in its units, and leaves t, p, R² and F",
    "units of x": "Doubling x1 halves its coefficient and standard error, and leaves the rest",
    "row order": "Reversing the rows changes no estimate",
}
_IN_UNITS_OF_Y = ("coef", "se", "sigma", "fitted", "residuals")
# Two answers are compared, and doubling a column can make the second four times as uncertain.
_TOLERANCES_BETWEEN_TWO_FITS = 5
# Careful code refuses an X'X that is nearly singular, and where to draw that line is a choice.
_CONDITION_THAT_MAY_BE_REFUSED = 1e9
_WORDS_OF_A_REFUSAL = re.compile("singular|rank|collinear|condition|invert|dependent", re.I)

Seen = list[float] | str


class Failure(NamedTuple):
    """A theorem that a routine breaks, and the smallest data set found on which it does.

    `expected` and `got` are lists of numbers, or words if the routine gave no usable result.
    `slip` is the likely mistake, if the numbers match a known one.
    """

    check: str
    theorem: str
    X: list[list[float]]
    y: list[float]
    quantity: str
    expected: Seen
    got: Seen
    slip: str | None = None


class Agreement(NamedTuple):
    """Numbers that a routine should match."""

    quantity: str
    expected: list[float]
    got: list[float]
    tolerances: list[float]

    @property
    def holds(self) -> bool:
        """False for a nan, as every comparison with one is."""
        triples = zip(self.expected, self.got, self.tolerances)
        return all(abs(got - expected) <= tolerance for expected, got, tolerance in triples)


Agreements = Iterator[tuple[str, Agreement]]  # each under the name of its check


class Trial:
    """One problem put to a routine: the checks that were `made`, and the `failures` among them."""

    def __init__(self, caller: Caller, truth: Truth) -> None:
        self.truth = truth
        self.made = {"runs"}
        self.failures: dict[str, Failure] = {}
        try:
            self.answer = caller.answer(truth.problem)
            for check, agreement in _agreements(self.answer, caller, truth):
                self.made |= {"shape", check}
                if not agreement.holds:
                    self._fail(check, truth.problem, *agreement[:3])
        except NoAnswer as error:
            may_refuse = truth.condition > _CONDITION_THAT_MAY_BE_REFUSED
            if may_refuse and _WORDS_OF_A_REFUSAL.search(error.got):
                caller.notes.add("It refuses some ill-conditioned data that have a solution.")
            else:
                self.made.add(error.check)
                self._fail(error.check, error.problem, "", error.expected, error.got)

    def _fail(self, check: str, problem: Problem, quantity: str, expected: Seen, got: Seen) -> None:
        X, y = [list(row) for row in problem.X], list(problem.y)
        failure = Failure(check, THEOREMS[check], X, y, quantity, expected, got)
        self.failures.setdefault(check, failure)


def _agreements(answer: Quantities, caller: Caller, truth: Truth) -> Agreements:
    for name, got in answer.items():
        yield name, Agreement(name, truth.values[name], got, truth.tolerances[name])
    yield from _identities(answer, truth)
    for check, changed_problem, factors in _changes(truth.problem):
        changed = caller.answer(changed_problem)
        for name in answer:
            if name not in changed:
                continue
            got = changed[name]
            if check == "row order" and name in PER_ROW:
                got = got[::-1]
            scale = factors.get(name, [1.0] * len(got))
            expected = [factor * value for factor, value in zip(scale, answer[name])]
            tolerances = [
                _TOLERANCES_BETWEEN_TWO_FITS * factor * tolerance
                for factor, tolerance in zip(scale, truth.tolerances[name])
            ]
            yield check, Agreement(f"{name} after the change", expected, got, tolerances)


def _identities(answer: Quantities, truth: Truth) -> Agreements:
    """On the routine's own residuals and fitted values, or else on those of its coefficients."""
    (X, y), n, b = truth.problem, truth.n, answer["coef"]
    fitted = answer.get("fitted", [dot(row, b) for row in X])
    e = answer.get("residuals", [actual - value for actual, value in zip(y, fitted)])
    in_a_row, xs = truth.tolerances["fitted"][0], truth.problem.xs

    yield "zero sum", Agreement("Σe", [0.0], [sum(e)], [n * in_a_row])

    tolerances = [in_a_row * sum(map(abs, x)) for x in xs]
    yield "orthogonality", Agreement("Σxe", [0.0] * len(xs), [dot(x, e) for x in xs], tolerances)

    y_bar, x_bar = sum(y) / n, [sum(column) / n for column in zip(*X)]
    yield "means", Agreement("ŷ at the means", [y_bar], [dot(x_bar, b)], [in_a_row])

    deviations = [value - y_bar for value in fitted]
    parts = dot(deviations, deviations) + dot(e, e)
    total = float(truth.variation.total_ss)
    tolerance = 4 * truth.error_in_a_sum_of_squares  # squaring doubles an error, in two sums
    yield "decomposition", Agreement("explained + residual", [total], [parts], [tolerance])


def _changes(problem: Problem) -> Iterator[tuple[str, Problem, Quantities]]:
    """Changed problems, with the factors by which the answer should change. Doubling is exact."""
    X, y = problem
    doubled = {
        name: [2.0] * (len(X[0]) if name in PER_COEFFICIENT else len(y)) for name in _IN_UNITS_OF_Y
    }
    yield "units of y", Problem(X, tuple(2 * value for value in y)), doubled

    first, *others = problem.xs
    halved = [1.0, 0.5] + [1.0] * len(others)
    wider = Problem.of(y, [[2 * value for value in first], *others])
    yield "units of x", wider, {"coef": halved, "se": halved}

    yield "row order", Problem(X[::-1], y[::-1]), {}
