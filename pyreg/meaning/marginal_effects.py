"""`pyreg.marginal_effects`: each variable's average effect on the mean of y."""

from __future__ import annotations

import math
from collections.abc import Iterator

from ..errors import PyregError, listing, require_level, shorten
from ..fits.fit import Fit
from ..fits.regression_fit import RegressionFit
from ..formula.expression import Node
from ..hypotheses.estimate import Estimated, Estimates
from ..likelihood.fit import LikelihoodFit
from ..methods.marginal_effects import (
    Average,
    Curve,
    StraightLine,
    average_prediction,
    average_slope,
)
from ..numeric.column import Column
from ..numeric.kernels import combination
from .moves import Moves, UndefinedInRow
from .points import Equation
from .ready_made import ReadyMade
from .variables import move_together


def marginal_effects(fit: Fit, level: float = 0.95) -> MarginalEffects:
    """By variable, its average effect through every term that holds it.

    That is the mean derivative or, for a 0/1 variable or a level of a category, the mean change
    from 0 or from the base level. Each has an `estimate`, `se`, `interval` and `p`.

    >>> import pyreg
    >>> fit = pyreg.logit("y ~ x", {"x": [0, 0, 1, 1, 1, 1], "y": [0, 1, 0, 1, 1, 1]})
    >>> round(marginal_effects(fit)["x"].estimate, 12)  # the share of ones rises from ½ to ¾
    0.25
    """
    _require_supported(fit)
    require_level(level)
    ready_made = ReadyMade(fit)
    for name in ready_made.outside_logs():  # the effect of lsales is per unit of lsales
        del ready_made.recipes[name]
    moves, averager = Moves(Equation(fit, ready_made)), Averager(fit)
    rows, switched, notes = [], [], []
    switches: set[str] = set()
    for variable in moves.variables.values():
        name = shorten(variable.typed)
        if moves.is_absorbed(variable):
            notes.append(f"{name} is left out: part of its effect is among the absorbed ones.")
            continue
        if tied := [x.typed for x in moves.variables.values() if move_together(variable, x)]:
            notes.append(f"{name} is left out: it cannot move without {listing(tied)}.")
            continue
        try:
            levels = moves.levels(variable)
            effects = dict(averager.effects(moves, variable, levels))
        except UndefinedInRow as problem:
            place = fit.sample.place(problem.row)
            notes.append(f"{name} is left out: its effect is infinite or undefined in {place}.")
            continue
        rows += [Estimated(key, fit.inference, *effect, level) for key, effect in effects.items()]
        if levels:
            switched.append(name)
            switches.update(effects)
    if not rows:
        raise PyregError(" ".join(["The model has no variable whose effect can be given.", *notes]))
    if switched:
        notes.insert(0, f"For {listing(switched)}: the change from 0, or from the base level.")
    title = f"Average marginal effects on {_quantity(fit)}"
    return MarginalEffects(title, rows, [*ready_made.notes(), *notes], switches)


class MarginalEffects(Estimates):
    """`switches` names those that are a change between levels. The others are per unit."""

    def __init__(
        self, title: str, rows: list[Estimated], notes: list[str], switches: set[str]
    ) -> None:
        super().__init__(title, rows, notes)
        self.switches = switches


def _require_supported(fit: object) -> None:
    if not isinstance(fit, LikelihoodFit | RegressionFit):
        raise PyregError(
            "marginal_effects takes a linear, logit, probit or Poisson fit, not a "
            f"{type(fit).__name__}. For a function of any fit's coefficients, use estimate."
        )
    if isinstance(fit, LikelihoodFit) and fit.design.absorb:
        raise PyregError(
            "A marginal effect on a count depends on the absorbed effects, which have no standard "
            f"errors. Add them as dummies, as in C({shorten(fit.design.absorb[0])}), or read each "
            "coefficient as a proportional change."
        )


def _quantity(fit: Fit) -> str:
    if not isinstance(fit, LikelihoodFit):
        return fit.response
    return f"the {'probability' if fit.is_binary else 'mean'} of {fit.response}"


class Averager:
    """Averages over a fit's rows. A likelihood's weights count rows, so its averages use them."""

    def __init__(self, fit: Fit) -> None:
        self.b, self.X = fit.inference.b, [x.as_exact() for x in fit.sample.X.values()]
        self.weights = Column.constant(1, fit.n)
        self.curve: Curve = StraightLine()
        self.index = combination(self.X, self.b)
        # A straight line has one slope everywhere, so its index can be measured from each row's
        # own. Then a large mean of y costs a change in it no digits.
        self.origin: Column | int = self.index
        if isinstance(fit, LikelihoodFit):
            self.curve, self.origin = fit.family, 0
            if fit.sample.weights is not None:
                self.weights = fit.sample.weights.as_exact()

    def effects(
        self, moves: Moves, variable: Node, levels: dict[str, int]
    ) -> Iterator[tuple[str, Average]]:
        if not levels:
            dX = moves.derivatives(variable)
            slope = average_slope(self.curve, self.index, self.X, dX, self.b, self.weights)
            yield variable.typed, slope
            return
        base, *others = (self.prediction(moves.set_as_in(variable, i)) for i in levels.values())
        for name, other in zip(list(levels)[1:], others):
            yield name, other - base

    def prediction(self, X: list[Column]) -> Average:
        """The mean of the curve, had the rows had these regressors."""
        index = combination(X, self.b) - self.origin
        means = list(map(self.curve.mean, index.floats()))
        if math.inf in means:
            raise UndefinedInRow(means.index(math.inf))
        return average_prediction(self.curve, index, X, self.weights)
