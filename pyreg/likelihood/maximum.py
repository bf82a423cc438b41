"""Maximise a model's likelihood, or say in the user's own names why it has no maximum."""

from __future__ import annotations

import math
from collections.abc import Sequence
from fractions import Fraction
from functools import partial
from itertools import compress

from ..errors import ConvergenceError, DataError, counted, listing, shorten
from ..methods.families import Binary, Family
from ..methods.sandwich import hc1_factor
from ..models.model import Model
from ..numeric.products import ONE, Key
from ..numeric.tolerances import INDEX_ROUNDING
from ..regression.fitted import FittedSample
from ..regression.inference import Covariance, Inference
from ..regression.linear import Regression
from ..regression.reweighted import MOST_STEPS, FlatTop, Likelihood, NoConvergence, Top
from ..regression.sample import Sample
from ..regression.separation import Separation, SeparationSearch

_MOST_NAMED = 8  # a message names no more columns, so no more are tried one by one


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
    linear = model.least_squares()  # refuses collinearity, which does not depend on the weights
    sample = model.sample
    if sample.absorbed:
        sample = sample.take(rows_with_finite_effects(sample, sample))
    try:
        with model.refusals_by_name():
            return Likelihood(family, sample, linear).top()
    except Separation as separation:
        raise _separation_error(family, model, separation.search) from None
    except FlatTop as flat:
        raise ConvergenceError(
            f"No convergence: a coefficient rests only on {counted(len(flat.rows), 'row')}, such "
            f"as {sample.place(flat.rows[0])}, that the model predicts with all but certainty. "
            "Look for an extreme value there, or drop a term that marks just those rows."
        ) from None
    except NoConvergence:
        raise ConvergenceError(
            f"No convergence: the likelihood of {shorten(model.design.formula.text)} was still "
            f"rising after {MOST_STEPS} steps. Look for extreme values in the data, and take "
            "logs of regressors that span many orders of magnitude."
        ) from None


def likelihood_inference(top: Top, names: Sequence[str], covariance: Covariance) -> Inference:
    """V is the bread of the last regression, or a sandwich of it. The tests are normal and χ²."""
    regression = top.rows.regression
    bread = regression.estimate.XtX_inverse
    classical = Inference(names, _with_true_zeros(top), bread, math.inf, 2 * regression.digits)
    if covariance.is_classical:
        return classical
    from ..regression.robust import filling_of, with_sandwich

    filling = filling_of(covariance, partial(FittedSample, regression), top.rows.sample)
    if covariance.name == "HC1":
        factor = hc1_factor(regression.n, regression.df_residual)
        filling = filling._replace(matrix=filling.matrix * factor)
    return with_sandwich(classical, bread, filling, math.inf)


def _with_true_zeros(top: Top) -> list[Fraction]:
    """A coefficient whose term moves no row's index by more than its rounding is zero."""
    regression = top.rows.regression
    return [
        Fraction(0) if _is_negligible(b, key, regression, top.rows.sample) else b
        for key, b in zip(regression.keys, regression.b)
    ]


def _is_negligible(b: Fraction, key: Key, regression: Regression, sample: Sample) -> bool:
    mean_square = regression.products.raw[key, key] / regression.products.total_weight
    if b * b * mean_square > INDEX_ROUNDING**2:  # as nearly always, and known without the rows
        return False
    return abs(b) * sample.X[key].largest() < INDEX_ROUNDING


def _separation_error(family: Family, model: Model, search: SeparationSearch) -> DataError:
    keys = _fewest_columns(model, search)
    rows, sample = search.rows(keys), search.sample
    names = [x.name for x in model.regressors if x.key in keys and x.key != ONE]
    if not set(keys) <= set(model.keys):
        names.append(f"the effects of {listing(model.design.absorb)}")
    culprit = listing(names) if len(names) == 1 else f"a combination of {listing(names)}"
    response = shorten(model.design.formula.response.typed)
    outcomes = {sample.y[row] for row in rows}
    what = f"{response} = {outcomes.pop()}" if len(outcomes) == 1 else response
    terms = {x.term.name for x in model.regressors if x.key in keys and x.key != ONE}
    remedy = f"Drop {listing(terms)}" if len(terms) == 1 else "Drop one of these terms"
    if any(x.levels for x in model.regressors if x.key in keys):
        remedy += ", merge its levels"
    if len(rows) == sample.n:
        kind, where, remedy = "Complete separation", "every row", f"{remedy}, or add rows"
    else:
        kind = "Quasi-complete separation" if isinstance(family, Binary) else "Separation"
        where = f"{len(rows):,} of the {sample.n:,} rows (the first is {sample.place(rows[0])})"
        remedy += ", or leave those rows out with where="
    return DataError(
        f"{kind}: {culprit} predicts {what} perfectly in {where}. The likelihood keeps rising as "
        f"coefficients go to infinity, so there is no estimate. {remedy}."
    )


def _fewest_columns(model: Model, search: SeparationSearch) -> list[Key]:
    """Some that separate the data, with none to spare. Terms are tried first, and then dummies."""
    terms: dict[frozenset[str], set[Key]] = {}
    for x in model.regressors:
        if x.key != ONE:
            terms.setdefault(x.term.key, set()).add(x.key)
    keys = _without_needless(search, [*reversed(terms.values())], list(search.columns))
    keys = list(search.combination(keys))
    if len(keys) <= _MOST_NAMED:
        keys = _without_needless(search, [{key} for key in keys if key != ONE], keys)
    return list(dict.fromkeys([*keys, *({ONE} & search.columns.keys())]))


def _without_needless(
    search: SeparationSearch, groups: list[set[Key]], keys: list[Key]
) -> list[Key]:
    """The columns, less each group in turn without which the rest still separate the data."""
    in_use = search.combination(keys)
    for group in groups:
        rest = [key for key in keys if key not in group]
        if group.isdisjoint(in_use):
            keys = rest
        elif rest and (found := search.combination(rest)):
            keys, in_use = rest, found
    return keys
