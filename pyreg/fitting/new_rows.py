"""New data, read as a model read its own."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from typing import Any

from ..errors import DataError, PyregError, quote, shorten, suggestion
from ..formula.design import Design, columns_in
from ..formula.expression import LAGS, NEED_ORDER, Node
from ..formula.rows import Rows, usable_rows
from ..formula.terms import EVERY_ROW, Term
from ..tables.cells import Style
from ..tables.reading import open_new_rows
from ..tables.source import Frame, Source, UnknownColumn, whole_frame
from .estimates import UnknownTerm, find_term
from .fit import Fit
from .model import Model, require_order


class NewRows:
    """Data in any form, or one row such as {"educ": 16}. They need no response.

    `new` may itself be a NewRows, so that a stream which is used several times is read once.
    """

    def __init__(self, fit: Fit, new: Any) -> None:
        self._fit, self._model = fit, fit.model
        self._read: dict[bool, Rows] = new._read if isinstance(new, NewRows) else {}
        self._source: Source = new._source if isinstance(new, NewRows) else open_new_rows(new)

    def read(self, with_weights: bool = False) -> Rows:
        if with_weights not in self._read:
            self._read[with_weights] = self._rows(with_weights)
        return self._read[with_weights]

    def _rows(self, with_weights: bool) -> Rows:
        design = self._design(with_weights)
        inputs = filter(None, [*design.formula.factors, design.exposure])
        nodes = [part for expression in inputs for part in expression.walk()]
        roles = filter(None, [*design.weight_columns, *design.groupings, design.time])
        styles = self._model.census.spelling.styles
        advice = _advice_on_lags(nodes)
        try:
            frame = new_frame(self._source, [*columns_in(nodes), *roles], styles)
        except UnknownColumn as lack:
            raise UnknownColumn(f"{lack}{advice}") from None
        if design.has_lags:
            require_order(self._model.design, self._source, "To take lags from new rows, the fit")
        rows = usable_rows(design, frame, with_response=False)
        if rows.evaluator.count and not rows.sample.n:
            reason = next(iter(rows.evaluator.reasons.values()))
            raise DataError(f"No row of the new data can be predicted: {reason}.{advice}")
        require_known_levels(self._model, rows)
        return rows

    def _design(self, with_weights: bool) -> Design:
        """The model's own, less all that a prediction does not need."""
        design = self._model.design
        terms = tuple(Term(tuple(map(self._given, term.factors))) for term in design.formula.terms)
        design = design._replace(formula=design.formula._replace(terms=terms))
        if not with_weights:
            design = design._replace(weights=None, weighting=None)
        inputs = filter(None, [*design.formula.factors, design.exposure, design.weighting])
        ops = {part.op for expression in inputs for part in expression.walk()}
        if "trend" in ops and not design.calendar:
            raise PyregError(
                'To place new rows on a trend(), give its value under the name "trend()", or fit '
                "with time= naming the time column, and without consecutive=."
            )
        design = design._replace(
            formula=design.formula._replace(instruments=()), where=EVERY_ROW, cluster=None
        )
        if ops.isdisjoint(NEED_ORDER):
            design = design._replace(entity=None, time=None, consecutive=False)
        elif ops.isdisjoint(LAGS) and design.entity not in self._source.names:
            design = design._replace(entity=None)
        for name in design.weight_columns:
            if name not in self._source.names:
                raise DataError(
                    f"In a weighted fit a new row's error variance depends on its weight, so a "
                    f"prediction interval needs the column {quote(name)} in the new data."
                )
        return design

    def _given(self, part: Node) -> Node:
        """A lag, difference or trend is read from a column of its own name, if there is one.

        A ready-made column that the new rows lack, such as lsales, is made from sales.
        """
        has = self._source.names.__contains__
        if part.op == "name" and not has(part.value):
            recipe = self._fit.ready_made.recipes.get(part.value)
            if recipe and all(map(has, columns_in((made := self._given(recipe)).walk()))):
                return made._replace(key=part.key)
        if part.op in NEED_ORDER:
            with suppress(UnknownTerm):
                name = find_term(part.typed, self._source.names.names)
                return part._replace(op="name", args=(), value=name)
        return part._replace(args=tuple(map(self._given, part.args)))


def require_known_levels(model: Model, rows: Rows) -> None:
    checks: list[tuple[str, Sequence[str], Collection[str]]] = [
        (factor.typed, rows.categories[factor.key], model.census.levels[factor.key])
        for factor in model.design.formula.factors
        if factor.key in rows.categories
    ]
    if absorbed := model.sums.absorbed:
        checks += [(name, rows.groups[name], absorbed.levels(name)) for name in absorbed.factors]
        if not absorbed.are_connected:
            raise PyregError(
                "The absorbed factors are nested or fall into unconnected sets, so the data "
                "do not determine a new row's effects. Use fit.fitted, or absorb fewer."
            )
    for name, labels, known in checks:
        for row, label in enumerate(labels):
            if label not in known:
                raise DataError(
                    f"{shorten(name)} is {quote(label)} in {rows.sample.place(row)} of the new "
                    "data, a level that the fit has not seen. "
                    f"{suggestion(label, sorted(known)[:500])}"
                )


def _advice_on_lags(parts: Iterable[Node]) -> str:
    for part in parts:
        if part.op in LAGS:
            return f" To forecast from one row, give {quote(part.typed)} a value under that name."
    return ""


def new_frame(source: Source, names: Iterable[str], styles: Mapping[str, Style]) -> Frame:
    """These columns of new data; or any, as a model with no regressor still predicts each row."""
    try:
        wanted = list(dict.fromkeys(names)) or source.names.names[:1]
        return whole_frame(source.select(wanted, styles))
    except UnknownColumn as lack:
        raise UnknownColumn(f"The new rows need every variable of the model. {lack}") from None
