"""How many digits does a routine keep as two regressors draw together?

Let x₂ = x₁ + z/c. The condition number of X is then about c, and that of X'X about c². Floats
hold 16 digits, so a method that works on X loses about log₁₀ c of them, and one that forms X'X
loses twice as many.
"""

from __future__ import annotations

import math
from random import Random

from ..least_squares import coefficients
from ..matrix import Matrix
from .calling import Caller, NoAnswer
from .problems import Problem

_CONDITION_NUMBERS = (1e1, 1e2, 1e4, 1e6, 1e8, 1e10, 1e12)
_PROBLEMS_ON_A_RUNG = 3  # on one alone, the rounding errors may happen to cancel
_ROWS = 20
_MOST_DIGITS = 15.0


def digits_on_the_ladder(caller: Caller) -> dict[float, float]:
    """For each condition number, the correct digits of the worst coefficient."""
    return {
        condition: min(
            _correct_digits(caller, nearly_collinear(condition, seed))
            for seed in range(_PROBLEMS_ON_A_RUNG)
        )
        for condition in _CONDITION_NUMBERS
    }


def nearly_collinear(condition: float, seed: int) -> Problem:
    random = Random(seed)
    x1 = [random.uniform(-2, 2) for _ in range(_ROWS)]
    x2 = [x + random.uniform(-4, 4) / condition for x in x1]
    y = [1 + a + b + random.uniform(-1, 1) for a, b in zip(x1, x2)]
    return Problem.of(y, [x1, x2])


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
