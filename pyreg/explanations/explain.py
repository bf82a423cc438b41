"""`pyreg.explain`: the solution, as a student would hand it in."""

from __future__ import annotations

from collections.abc import Iterator

from ..errors import PyregError, counted, listing, shorten
from ..estimators.prais_winsten import PraisWinstenFit
from ..estimators.random_effects import RandomEffectsFit
from ..estimators.two_stage_fit import TwoStageFit
from ..fits.fit import Fit
from ..fits.linear_fit import LinearFit
from ..fits.regression_fit import described
from ..likelihood.fit import LikelihoodFit
from ..numeric.products import ONE, RESPONSE
from ..output.document import Block, Heading, Paragraph, Table
from ..output.lesson import Lesson
from ..regression.by_term import ByTerm
from .identities import identities
from .iterations import Iterations
from .normal_equations import normal_equations
from .one_regressor import association, covariance_and_correlation, worksheet
from .significance import tests_and_intervals
from .solution import Solution
from .standard_errors import covariance_matrix, inverse_matrix, standard_errors
from .sums_of_squares import sums_of_squares
from .transformed_rows import PraisWinstenWork, RandomEffectsWork
from .two_stages import TwoStages


def explain(fit: Fit) -> Lesson:
    """Every step from the data to the tests: formula, numbers substituted, result."""
    if isinstance(fit, LinearFit):
        return Explanation(fit)
    if isinstance(fit, LikelihoodFit):
        return Iterations(fit)
    if isinstance(fit, TwoStageFit):
        return TwoStages(fit)
    if isinstance(fit, RandomEffectsFit):
        return RandomEffectsWork(fit)
    if isinstance(fit, PraisWinstenFit):
        return PraisWinstenWork(fit)
    raise PyregError(
        "explain needs a fit made by pyreg.ols, iv, logit, probit, poisson, random_effects or "
        f"prais_winsten, not {described(fit)}."
    )


class Explanation(Lesson):
    """That of least squares. Its sums and matrices are Fractions; with absorbed effects, "within".

    `covariance` and `r` are those of y and a single regressor, or None.
    """

    def __init__(self, fit: LinearFit) -> None:
        solution = Solution(fit)
        self.formula, self.n, self.columns = fit.formula, fit.n, list(solution.names.values())
        self.XtX = solution.sums.matrix(list(solution.names)).rows
        self.Xty = [solution.sums[key, RESPONSE] for key in solution.names]
        self.XtX_inverse, self.V = inverse_matrix(solution).rows, covariance_matrix(solution).rows
        self.coef = ByTerm(fit.coef, (solution.b[x.key] for x in fit.regressors))
        self.se, self.t, self.p, self.r2, self.adj_r2 = fit.se, fit.t, fit.p, fit.r2, fit.adj_r2
        self.covariance, self.r = association(solution)
        self.total_ss = solution.variation.total_ss
        self.residual_ss = solution.variation.residual_ss
        self.explained_ss = solution.variation.explained_ss
        self.identities = list(identities(fit, list(solution.b.values()), solution.is_in_fractions))
        x = solution.only_regressor
        self._blocks = [
            Heading(f"The work behind {fit.formula}"),
            Paragraph(" ".join(_introduction(solution))),
            *(normal_equations(solution) if x is None else worksheet(solution, x)),
            *sums_of_squares(solution),
            *covariance_and_correlation(solution),
            *standard_errors(solution),
            *tests_and_intervals(solution),
            *self._identities(solution),
        ]

    def _identities(self, solution: Solution) -> Iterator[Block]:
        how_well = "exactly" if solution.is_in_fractions else "to 25 digits"
        rows = [
            [statement, solution.number(left), solution.number(right), how_well if holds else "NO"]
            for statement, left, right, holds in self.identities
        ]
        yield Heading("The identities, checked on this fit", 2)
        yield Table(["", "Left", "Right", "Holds"], rows, "lrrl")


def _introduction(solution: Solution) -> Iterator[str]:
    fit, design = solution.fit, solution.fit.design
    meanings = {"y": fit.response}
    for key, name in solution.names.items():
        if key != ONE:
            meanings["x" if key == solution.only_regressor else solution.symbol(key, "x")] = name
    renamed = [f"{symbol} is {name}" for symbol, name in meanings.items() if symbol != name]
    if renamed:
        yield f"There are n = {fit.n:,} rows; {listing(renamed, 6)}."
    else:
        yield f"There are n = {fit.n:,} rows."
    if fit.left_out:
        yield fit.left_out
    if solution.has_intercept and solution.only_regressor is None:
        yield "The first column of X is all ones, for the intercept b₀."
    if design.weights:
        yield f"Every sum and mean is weighted by w, which is {shorten(design.weights)}."
    if design.absorb:
        yield (
            f"To absorb the effects of {shorten(design.absorb[0])}, y and each x are measured "
            "from their means in that group, which leaves no intercept."
        )
    if solution.dummies:
        dummies = counted(len(solution.dummies), "more column")
        yield f"The effects of {listing(design.absorb[1:])} enter as dummies, in {dummies}."
    if not fit.has_rows:
        yield "An Accumulator keeps no rows, so only their sums are shown."
    yield "Decimals are rounded for show; the work is done without that rounding."
