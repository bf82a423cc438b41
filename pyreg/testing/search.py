"""`audit`: search for data on which a routine breaks a theorem, and shrink what is found."""

from __future__ import annotations

import inspect
import math
from random import Random

from ..errors import PyregError, quote
from ..least_squares import coefficients
from ..matrix import Matrix
from .calling import QUANTITIES, Caller, NoAnswer, Routine
from .checks import THEOREMS, Failure, Trial
from .problems import Problem, nearly_collinear, problems, simpler
from .slips import likely_slip
from .truth import truth_if_fair
from .verdict import Verdict

# Once these have failed so often, harder problems could only say the same again.
_DECISIVE = {"runs", "shape", "coef"}
_MOST_DECISIVE_FAILURES = 30
# Shrinking is limited by work and not by time, so that a seed gives one verdict on any machine.
_MOST_ROWS_TRIED_IN_SHRINKING = 3000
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
    caller, trials, decisive = Caller(routine), [], 0
    for truth in filter(None, map(truth_if_fair, problems(Random(seed)))):
        trials.append(Trial(caller, truth))
        decisive += not _DECISIVE.isdisjoint(trials[-1].failures)
        if decisive == _MOST_DECISIVE_FAILURES:
            break
    tried = len(trials)

    failures = []
    for check in THEOREMS:
        if failed := [trial for trial in trials if check in trial.failures]:
            trials.append(_shrunk(caller, check, failed))  # later checks may start from it
            failures.append(_with_slip(check, [trials[-1], *failed]))
    return Verdict(
        name=getattr(routine, "__name__", type(routine).__name__),
        seed=seed,
        data_sets=tried,
        checks=[check for check in THEOREMS if any(check in trial.made for trial in trials)],
        failures=failures,
        notes=sorted(caller.notes),
        digits=digits_on_the_ladder(caller),
    )


def _shrunk(caller: Caller, check: str, failed: list[Trial]) -> Trial:
    """From the simplest failure, move to a simpler problem for as long as one fails too."""
    smallest = min(failed, key=lambda trial: trial.truth.problem.complexity)
    candidates, rows_tried = simpler(smallest.truth.problem), 0
    while rows_tried < _MOST_ROWS_TRIED_IN_SHRINKING and (problem := next(candidates, None)):
        rows_tried += len(problem.y)
        truth = truth_if_fair(problem)
        if truth and check in (trial := Trial(caller, truth)).failures:
            smallest, candidates = trial, simpler(problem)
    return smallest


def _with_slip(check: str, failed: list[Trial]) -> Failure:
    """The first trial's failure, with the slip that explains it and the next ones."""
    failure = failed[0].failures[check]
    if check not in QUANTITIES:
        return failure
    cases = [(trial.truth, trial.answer[check]) for trial in failed[:_CASES_THAT_A_SLIP_MUST_MATCH]]
    return failure._replace(slip=likely_slip(check, cases))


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
    exact = map(float, coefficients(Matrix(problem.X), problem.y))
    errors = [abs(value - b) / abs(b) for value, b in zip(got, exact)]
    if not all(error < 1 for error in errors):  # a nan fails this too
        return 0.0
    return round(-math.log10(max(*errors, 10**-_MOST_DIGITS)), 1)
