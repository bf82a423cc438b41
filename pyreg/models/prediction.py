"""Fitted values and intervals for new rows."""

from __future__ import annotations

import math
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any, TypeVar

from ..errors import DataError, PyregError, quote, require_choice, shorten, suggestion
from ..exact import square_root
from ..formula.design import EFFECT, Batch, build_batch, columns_in
from ..formula.evaluation import Evaluator
from ..formula.expression import LAGS, NEED_ORDER
from ..formula.terms import EVERY_ROW
from ..inference import critical_t
from ..numeric.column import Column
from ..tables.names import UnknownColumn
from ..tables.reading import open_data
from ..tables.source import Frame, Source, whole_frame
from .covariance import Covariance
from .sample import Sample
from .solution import Solution

Entry = TypeVar("Entry")


class Prediction:
    """A fit applied to new rows. A row that lacks an input gets nan."""

    def __init__(self, solution: Solution, covariance: Covariance, new: Any) -> None:
        self._solution, self._covariance = solution, covariance
        self._source = open_data(as_rows(new))
        self.sample = self._read(with_weights=False)

    def values(self) -> list[float]:
        return spread(self.sample.batch.rows, self.sample.fitted.floats(), math.nan)

    def intervals(self, kind: str, level: float) -> list[tuple[float, float]]:
        require_choice("kind", kind, ("mean", "prediction"))
        covariance, design, sample = self._covariance, self._solution.design, self.sample
        c = critical_t(covariance.df, level)
        if not covariance.is_classical and (kind == "prediction" or design.absorb):
            unknown = "one new error" if kind == "prediction" else "an absorbed effect"
            raise PyregError(
                f"This interval needs the variance of {unknown}, which errors that are "
                f"{covariance.description} leave unknown. Fit again with the classical covariance."
            )
        if kind == "prediction" and design.weights:
            sample = self._read(with_weights=True)
        if covariance.is_classical:
            unit, shares = self._solution.variation.error_variance, sample.mean_variances
            if kind == "prediction":
                w = sample.weights or Column.constant(1, len(sample))
                fine = 1 << w.bits() + 120  # so that 1/w has 36 digits
                shares += Column([w.denominator * fine // top for top in w.numerators], fine)
        else:
            unit, shares = 1, covariance.variances(list(sample.X.values()))
        margins = shares.roots() * (c * square_root(unit))
        ends = zip((sample.fitted - margins).floats(), (sample.fitted + margins).floats())
        return spread(sample.batch.rows, ends, (math.nan, math.nan))

    def _read(self, with_weights: bool) -> Sample:
        design = self._solution.design
        nodes = [part for factor in design.formula.factors for part in factor.walk()]
        ops = {part.op for part in nodes}
        if "trend" in ops and not design.time:
            raise PyregError(
                "To place new rows on a trend(), fit with time= naming the time column."
            )
        design = design._replace(
            where=EVERY_ROW, cluster=None, weights=design.weights if with_weights else None
        )
        if ops.isdisjoint(NEED_ORDER):
            design = design._replace(entity=None, time=None)
        elif ops.isdisjoint(LAGS) and design.entity not in self._source.names:
            design = design._replace(entity=None)
        if design.weights and design.weights not in self._source.names:
            raise DataError(
                f"In a weighted fit a new row's error variance depends on its weight, so a "
                f"prediction interval needs the column {quote(design.weights)} in the new data."
            )
        roles = filter(None, [design.weights, *design.groupings, design.time])
        frame = new_frame(self._source, [*columns_in(nodes), *roles])
        batch = build_batch(design, frame, with_response=False)
        if batch.rows.count and not batch.rows.kept:
            reason = next(iter(batch.rows.reasons.values()))
            raise DataError(f"No row of the new data can be predicted: {reason}.")
        self._require_known_levels(batch)
        return Sample(self._solution, batch)

    def _require_known_levels(self, batch: Batch) -> None:
        solution = self._solution
        design, tally = solution.design, solution.tally
        checks: list[tuple[str, Sequence[str], Collection[str]]] = [
            (factor.typed, batch.categories[factor.key], tally.levels[factor.key])
            for factor in design.formula.factors
            if factor.key in batch.categories
        ]
        if tally.groups:
            first, *others = design.absorb
            checks.append((first, batch.groups[first], tally.groups.index))
            checks += [(name, batch.groups[name], tally.levels[EFFECT + name]) for name in others]
            if len(solution.hidden) < sum(len(tally.levels[EFFECT + name]) - 1 for name in others):
                raise PyregError(
                    "The absorbed factors are nested or fall into unconnected sets, so the data "
                    "do not determine a new row's effects. Use fit.fitted, or absorb fewer."
                )
        for name, labels, known in checks:
            for row, label in enumerate(labels):
                if label not in known:
                    place = Sample(solution, batch).place(row)
                    raise DataError(
                        f"{shorten(name)} is {quote(label)} in {place} of the new data, a level "
                        f"that the fit has not seen. {suggestion(label, sorted(known)[:500])}"
                    )


def new_frame(source: Source, names: Iterable[str]) -> Frame:
    """These columns of new data; or any, as a model with no regressor still predicts each row."""
    try:
        return whole_frame(source.select(list(dict.fromkeys(names)) or source.names.names[:1]))
    except UnknownColumn as lack:
        raise UnknownColumn(f"The new rows need every variable of the model. {lack}") from None


def as_rows(new: Any) -> Any:
    """A mapping of single values, such as {"educ": 16}, is one row."""
    is_one_row = isinstance(new, Mapping) and all(
        isinstance(value, str) or not isinstance(value, Iterable) for value in new.values()
    )
    return [new] if is_one_row else new


def spread(rows: Evaluator, values: Iterable[Entry], gap: Entry) -> list[Entry]:
    """The values of the rows kept, set among gaps for the rows left out."""
    found = dict(zip(rows.kept, values))
    return [found.get(row, gap) for row in range(rows.count)]
