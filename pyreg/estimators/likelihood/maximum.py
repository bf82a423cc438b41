"""Maximise a model's likelihood, or say in the user's own names why it has no maximum."""

from __future__ import annotations

import math
from collections.abc import Sequence
from fractions import Fraction
from itertools import compress

from ...errors import CollinearityError, ConvergenceError, listing
from ...fitting.estimates import Covariance, Inference
from ...fitting.model import Model
from ...fitting.on_sums import RegressionOnSums
from ...formula.sample import Sample
from ...methods.families import Binary, Family
from ...numeric.products import Key
from ...numeric.tolerances import INDEX_ROUNDING
from .reweighted import MOST_STEPS, KnownVarianceRegression, Likelihood, NoConvergence, Top
from .separation import Separation, require_mixed_levels, separation_error


def rows_with_finite_effects(sample: Sample, levels_from: Sample) -> Sequence[int]:
    """The rows that lie in no absorbed group whose counts in `levels_from` are all zero.

    Such a group's effect is −∞ and its fit is perfect, whatever the slopes are.
    """
    rows: Sequence[int] = range(sample.n)
    for factor, labels in sample.absorbed.items():
        with_counts = set(compress(levels_from.absorbed[factor], levels_from.y.numerators))
        rows = [row for row in rows if labels[row] in with_counts]
    return rows


def maximise(family: Family, model: Model) -> Top:
    # Least squares refuses collinearity, which does not depend on the weights. With a parameter
    # for each row, zeros and ones are always separated, and a lack of rows says more.
    kind = RegressionOnSums if isinstance(family, Binary) else KnownVarianceRegression
    with model.refusals_by_name():
        linear = kind(model.sums, model.keys)
    require_mixed_levels(family, model)
    sample = model.sample
    if sample.absorbed:
        sample = sample.take(rows_with_finite_effects(sample, sample))
    try:
        with model.refusals_by_name():
            return Likelihood(family, sample, linear).top()
    except CollinearityError as problem:
        if sample.n == model.sample.n:
            raise
        raise CollinearityError(
            f"Groups whose counts are all 0 have no bearing on the slopes. In the others: {problem}"
        ) from None
    except Separation as separation:
        raise separation_error(family, model, separation.search) from None
    except NoConvergence as failure:
        raise _convergence_error(model, failure.flat) from None


def likelihood_inference(top: Top, names: Sequence[str], covariance: Covariance) -> Inference:
    """V is the bread of the last regression, or a sandwich of it. The tests are normal and χ²."""
    regression = top.rows.regression
    bread = regression.estimate.XtX_inverse
    classical = Inference(names, _with_true_zeros(top), bread, math.inf, 2 * regression.digits)
    return covariance.applied_to(classical, regression, top.rows.sample)


def _with_true_zeros(top: Top) -> list[Fraction]:
    """A coefficient whose term moves no row's index by more than its rounding is zero."""
    regression = top.rows.regression
    return [
        Fraction(0) if _is_negligible(b, key, regression, top.rows.sample) else b
        for key, b in zip(regression.keys, regression.b)
    ]


def _is_negligible(b: Fraction, key: Key, regression: RegressionOnSums, sample: Sample) -> bool:
    mean_square = regression.products.raw[key, key] / regression.products.total_weight
    if b * b * mean_square > INDEX_ROUNDING**2:  # as nearly always, and known without the rows
        return False
    return abs(b) * sample.X[key].largest() < INDEX_ROUNDING


def _convergence_error(model: Model, flat: Sequence[Key]) -> ConvergenceError:
    if not flat:
        return ConvergenceError(
            f"No convergence: the likelihood was still rising after {MOST_STEPS} steps. Look for "
            "extreme values, and take logs of regressors that span many orders of magnitude."
        )
    names = listing(x.name for x in model.regressors if x.key in flat)
    return ConvergenceError(
        f"No convergence: the likelihood is flat in {names}. The data are all but separated: the "
        "only rows that bear on that are predicted with certainty. Look for extreme values, or "
        "drop a term."
    )
