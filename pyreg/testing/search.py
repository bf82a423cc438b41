"""`audit`: search for data on which a routine breaks a theorem, and shrink what is found."""

from __future__ import annotations

import inspect
import math
from collections.abc import Callable
from contextlib import suppress
from random import Random

from hypothesis import HealthCheck, Phase, Verbosity, find, settings
from hypothesis import strategies as st
from hypothesis.errors import NoSuchExample

from ..errors import PyregError, quote
from ..least_squares import coefficients
from ..matrix import Matrix
from .calling import QUANTITIES, Caller, NoAnswer, Routine
from .checks import THEOREMS, Failure, Trial
from .problems import Problem, ProblemFamily, families, nearly_collinear
from .slips import likely_slip
from .truth import truth_if_fair
from .verdict import Verdict

# Once one of these fails, harder problems could only say the same again.
_DECISIVE = {"runs", "shape", "coef"}
# Shrinking is limited by work and not by time, so that a seed gives one verdict on any machine.
# Each problem costs its rows, and as many as this besides.
_COST_OF_A_PROBLEM = 20
_COST_OF_ALL_SHRINKING = 30_000
_TRIES_TO_FAIL_AGAIN = 100
_CASES_THAT_A_SLIP_MUST_MATCH = 12

_CONDITION_NUMBERS = (1e1, 1e2, 1e4, 1e6, 1e8, 1e10, 1e12)
_PROBLEMS_ON_A_RUNG = 3  # on one alone, the rounding errors may happen to cancel
_MOST_DIGITS = 15.0


def audit(routine: Routine, seed: int = 1) -> Verdict:
    """Check a least-squares routine against exact answers and the course's identities.

    `routine(X, y)` gets X as a list of rows of floats, each starting with a one, and y as a list.
    It returns the coefficients, or a mapping with "coef" and any of "se", "t", "p", "r2",
    "adj_r2", "f", "sigma", "fitted" and "residuals".
    """
    if not callable(routine):
        raise PyregError(
            f"audit takes a function of X and y, not a {type(routine).__name__}. "
            "Pass the function itself, as in audit(my_ols)."
        )
    if inspect.iscoroutinefunction(routine):
        raise PyregError("audit cannot await a routine. Wrap it in a function that runs it.")
    if not isinstance(seed, int):
        raise PyregError(f"The seed must be a whole number, not {quote(seed)}.")
    search = _Search(Caller(routine), seed)
    first_failed_in: dict[str, ProblemFamily] = {}
    for family in families():
        search.explore(family.problems, family.tries)
        for check in search.failed_checks():
            first_failed_in.setdefault(check, family)
        if _DECISIVE & first_failed_in.keys():
            break
    tried = len(search.trials())

    for check in search.failed_checks():
        search.shrink(check, first_failed_in[check].smaller)
    made = {check for trial in search.trials() for check in trial.made}
    return Verdict(
        name=getattr(routine, "__name__", type(routine).__name__),
        seed=seed,
        data_sets=tried,
        checks=[check for check in THEOREMS if check in made],
        failures=[search.smallest_failure(check) for check in search.failed_checks()],
        notes=sorted(search.caller.notes),
        digits=digits_on_the_ladder(search.caller),
    )


class _OutOfWork(BaseException):
    """Ends a shrink. Hypothesis would take an ordinary exception for a failure, and shrink that."""


class _Search:
    """Keeps every trial, so a routine that is random or has a memory looks steady to hypothesis."""

    def __init__(self, caller: Caller, seed: int) -> None:
        self.caller = caller
        self._random = Random(seed)
        self._trials: dict[Problem, Trial | None] = {}
        self._work_left = _COST_OF_ALL_SHRINKING
        self._seeds: dict[st.SearchStrategy[Problem], int] = {}

    def trials(self) -> list[Trial]:
        return [trial for trial in self._trials.values() if trial]

    def failed_checks(self) -> list[str]:
        failed = {check for trial in self.trials() for check in trial.failures}
        return [check for check in THEOREMS if check in failed]

    def explore(self, problems: st.SearchStrategy[Problem], tries: int) -> None:
        def try_and_go_on(problem: Problem) -> bool:
            self._failures_on(problem)
            return False

        self._find(problems, try_and_go_on, tries)

    def shrink(self, check: str, problems: st.SearchStrategy[Problem]) -> None:
        def fails(problem: Problem) -> bool:
            if self._work_left < 0:
                raise _OutOfWork
            if problem not in self._trials:
                self._work_left -= _COST_OF_A_PROBLEM + len(problem.y)
            return check in self._failures_on(problem)

        with suppress(_OutOfWork):
            self._find(problems, fails, _TRIES_TO_FAIL_AGAIN)

    def smallest_failure(self, check: str) -> Failure:
        failed = [trial for trial in self.trials() if check in trial.failures]
        smallest = min(failed, key=lambda trial: trial.truth.problem.complexity)
        failure = smallest.failures[check]
        if check not in QUANTITIES:
            return failure
        trials = [smallest, *failed[:_CASES_THAT_A_SLIP_MUST_MATCH]]
        cases = [(trial.truth, trial.answer[check]) for trial in trials]
        return failure._replace(slip=likely_slip(check, cases))

    def _failures_on(self, problem: Problem) -> dict[str, Failure]:
        if problem not in self._trials:
            truth = truth_if_fair(problem)
            self._trials[problem] = Trial(self.caller, truth) if truth else None
        trial = self._trials[problem]
        return trial.failures if trial else {}

    def _find(
        self, problems: st.SearchStrategy[Problem], is_wanted: Callable[[Problem], bool], tries: int
    ) -> None:
        """A strategy keeps its seed, so a shrink meets the failure that exploring found."""
        seed = self._seeds.setdefault(problems, self._random.getrandbits(64))
        options = settings(
            max_examples=tries,
            database=None,
            deadline=None,
            derandomize=False,
            phases=[Phase.generate, Phase.shrink],
            verbosity=Verbosity.quiet,
            suppress_health_check=list(HealthCheck),
        )
        with suppress(NoSuchExample):
            find(problems, is_wanted, settings=options, random=Random(seed))


def digits_on_the_ladder(caller: Caller) -> dict[float, float]:
    """For each condition number c of X, the correct digits of the worst coefficient.

    Floats hold 16 digits. A method that works on X loses about log₁₀ c of them, and one that forms
    X'X, whose condition number is c², loses twice as many.
    """
    return {
        condition: min(
            _correct_digits(caller, nearly_collinear(condition, seed))
            for seed in range(_PROBLEMS_ON_A_RUNG)
        )
        for condition in _CONDITION_NUMBERS
    }


def _correct_digits(caller: Caller, problem: Problem) -> float:
    try:
        got = caller.answer(problem)["coef"]
    except NoAnswer:
        return 0.0
    if not all(map(math.isfinite, got)):
        return 0.0
    exact = map(float, coefficients(Matrix(problem.X), problem.y))
    error = max(abs(value - b) / abs(b) for value, b in zip(got, exact))
    if error >= 1:
        return 0.0
    return round(-math.log10(max(error, 10**-_MOST_DIGITS)), 1)
