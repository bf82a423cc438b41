"""What can be done when a regressor is correlated with the error?

Least squares forces X'e = 0, which is the wrong thing to ask if X'u is not near zero: b then stays
biased however large the sample. Such a regressor is called endogenous. Instruments Z are variables
that move X but are unrelated to u. In a wage equation, schooling is endogenous if u holds ability,
and the distance to a college may instrument it. An exogenous regressor, one that is free of
suspicion, serves as its own instrument. The others in Z are called excluded.

Two stages use only the part of X that the instruments move. The first regresses each column of X on
Z, for the fitted values X̂, and the second regresses y on X̂. The first stage's residuals are
orthogonal to X̂, so X̂'X = X̂'X̂, and

    b − β = (X̂'X̂)⁻¹X̂'u.

That is small in a large sample, as X̂ is made of Z. It also gives the sandwich the bread (X̂'X̂)⁻¹ and
the scores x̂e.

Three questions follow, and one more regression answers each. Do the instruments move X? Were they
needed? Are they unrelated to u?

Theory: proofs/test_instruments.py.

In these six rows, z and w instrument x. Least squares finds a slope near 1.5, two stages just 1.
The tests find the instruments weak (F is only 4) but needed, and nothing against their validity.

>>> one, z, w = [1, 1, 1, 1, 1, 1], [0, 0, 1, 1, 0, 0], [0, 0, 0, 0, 1, 1]
>>> x, y = [0, 2, 2, 4, 4, 6], [0, 5, 1, 7, 3, 10]
>>> stages = two_stage_least_squares([one, x], [one, z, w], y)
>>> print(*stages.X_hat[1], "|", *stages.estimate.b, "|", *stages.residuals)
1 1 3 3 5 5 | 4/3 1 | -4/3 5/3 -7/3 5/3 -7/3 8/3
>>> [round(test.statistic, 2) for test in (first_stage_f(stages, x), wu_hausman(stages))]
[4.0, 39.27]
>>> round(sargan(stages).statistic, 3), round(hansen(stages).statistic, 3)
(0.079, 0.08)
"""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from ..distributions import ChiSquared
from ..errors import CollinearityError
from ..exact import Number, ratio, rounded
from ..inference import Outcome
from ..least_squares import Estimate
from ..numeric.column import Column, Values, Variables, column_of, columns_of
from .regression import Regress, Regression, regress
from .sandwich import scores
from .specification import white_distance

# Two stages keep about 1/F of the bias of least squares. Staiger and Stock's rule of thumb
# calls the instruments weak if that may be more than a tenth.
WEAK_BELOW = 10


class TwoStages(NamedTuple):
    X: list[Column]
    Z: list[Column]
    y: Column
    X_hat: list[Column]
    second_stage: Regression  # as if run by hand, and so with the wrong residuals
    residuals: Column
    estimate: Estimate

    @property
    def endogenous(self) -> list[Column]:
        return [x for x in self.X if x not in self.Z]

    @property
    def excluded(self) -> list[Column]:
        return [z for z in self.Z if z not in self.X]


def two_stage_least_squares(
    X: Variables, Z: Variables, y: Values, regress: Regress = regress
) -> TwoStages:
    """Regress y on the part of X that Z explains. Z includes the exogenous columns of X.

    The model is y = Xβ + u, so its residuals are y − Xb. The second stage's own are y − X̂b, which
    also hold what the first stage missed. That is why two stages run by hand give the right
    coefficients and the wrong standard errors.
    """
    X, Z, y = columns_of(X), columns_of(Z), column_of(y)
    X_hat = [x if x in Z else regress(Z, x).fitted for x in X]
    second_stage = regress(X_hat, y)
    if len(second_stage.b) < len(X):
        raise CollinearityError("Each endogenous regressor needs an instrument that moves it.")
    e = y - sum(x * b for x, b in zip(X, second_stage.b))
    residual_ss = regress([], e).residual_ss  # with no regressor, all of e'e is left
    estimate = second_stage.estimate._replace(residual_ss=residual_ss)
    return TwoStages(X, Z, y, X_hat, second_stage, e, estimate)


def first_stage_f(stages: TwoStages, x: Values, regress: Regress = regress) -> Outcome:
    """Do the instruments move x? The F test that the excluded ones matter in its first stage."""
    exogenous = [z for z in stages.Z if z in stages.X]
    return regress([*exogenous, *stages.excluded], x).test_of_last(len(stages.excluded))


def conditional_f(stages: TwoStages, x: Values, regress: Regress = regress) -> float:
    """Sanderson and Windmeijer's first-stage F, for one of several endogenous regressors.

    An instrument that moves two regressors alike gives each a large F, and yet cannot tell them
    apart. So first take from x its own two-stage fit on the other regressors, and find the F for
    what is left. Each other endogenous regressor has used up one of the instruments.
    """
    others = [other for other in stages.X if other != x]
    rest = two_stage_least_squares(others, stages.Z, x, regress).residuals
    excluded, used_up = len(stages.excluded), len(stages.endogenous) - 1
    return first_stage_f(stages, rest, regress).statistic * excluded / (excluded - used_up)


def wu_hausman(stages: TwoStages, regress: Regress = regress) -> Outcome:
    """Were the instruments needed? Add the first stages' residuals to the model, and test those.

    They hold all of X that can be related to u. If they do not help, least squares will do.
    """
    suspects = [regress(stages.Z, x).residuals for x in stages.endogenous]
    larger = regress([*stages.X, *suspects], stages.y)
    return larger.test_of_last(len(larger.b) - len(stages.X))


def sargan(stages: TwoStages, regress: Regress = regress) -> Outcome:
    """Are the instruments unrelated to u? If so, they explain e only by chance: nR² is χ².

    The second stage forces X̂'e = 0, which uses up one instrument for each regressor. So there is
    a degree of freedom for each spare one, and with none to spare there is no test.
    """
    e = stages.residuals
    r2 = 1 - ratio(regress(stages.Z, e).residual_ss, stages.estimate.residual_ss)
    return Outcome(rounded(len(e) * r2), ChiSquared(len(stages.Z) - len(stages.X)))


def score_distance(R: list[Column], e: Column) -> Number:
    """s'Ω⁻¹s: how far the totals s = R'e lie from zero, as in the robust LM test."""
    return white_distance(scores(R, e))


def hansen(
    stages: TwoStages,
    distance: Callable[[list[Column], Column], Number] = score_distance,
    regress: Regress = regress,
) -> Outcome:
    """J, the same test for errors that have unequal variances or, by another filling, correlation.

    Take from each excluded instrument its fit on X̂, and call the rest r. Valid instruments leave
    r'e near zero. Only the spare ones give independent columns r, and `regress` picks those out.
    """
    e = stages.residuals
    rests = [regress(stages.X_hat, z).residuals for z in stages.excluded]
    R = regress(rests, e).X
    return Outcome(rounded(distance(R, e)), ChiSquared(len(R)))
