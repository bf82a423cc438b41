"""A fit built up from chunks of rows, in any order and on any number of machines."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from ..errors import DataError, PyregError, listing, quote
from ..formula.design import Design, columns_in
from ..formula.expression import NEED_ORDER, Node, Parser
from ..formula.terms import parse_sides
from ..models.census import Census
from ..models.linear_fit import LinearFit
from ..models.model import Model, first_pass
from ..models.options import Options, require_known
from ..models.passes import Passes
from ..regression.inference import CLASSICAL
from ..regression.sums import SampleSums
from ..tables.names import Names
from ..tables.reading import open_data


class _Kept(NamedTuple):
    """What an accumulator keeps once it has been given rows."""

    design: Design
    census: Census
    sums: SampleSums

    def copy(self) -> _Kept:
        census = Census()
        census.include(self.census, self.design)
        return _Kept(self.design, census, self.sums.copy())


class Accumulator:
    """Keeps the exact sums of the rows it is given. Any split of the rows gives the same bits.

    >>> a = Accumulator("y ~ x").add({"x": [0, 1], "y": [1, 2]})
    >>> b = Accumulator("y ~ x").add({"x": [2], "y": [4]})
    >>> (a + b).fit().coef["x"]
    1.5
    """

    def __init__(
        self,
        formula: str,
        *,
        weights: str | None = None,
        absorb: str | None = None,
        labels: str | None = None,
        **reading: Any,
    ) -> None:
        if refused := [name for name in reading if name in Options._fields]:
            raise PyregError(
                f"An Accumulator keeps only sums of the rows it is given, so it has no option "
                f"{listing(refused)}. Use pyreg.ols on a file, which reads it in pieces."
            )
        require_known(reading, ("weights", "absorb", "labels"))
        _require_no_neighbours(
            part for side in parse_sides(Parser(formula)) for part in side.walk()
        )
        self.formula, self._reading = formula, reading
        self._options = Options(weights=weights, absorb=absorb, labels=labels).checked()
        self._kept: _Kept | None = None

    def add(self, chunk: Any) -> Accumulator:
        """Take in more rows, in any form that `ols` accepts. If they are refused, none is kept."""
        if isinstance(chunk, list | tuple) and not chunk:
            return self
        source = open_data(self._with_every_key(chunk), **self._reading)
        if self._kept:
            design, learnt = self._kept.design, self._kept.census.spelling.settled_styles()
        else:
            design = self._options.design(self.formula, source.names)
            learnt = {}
            _require_no_neighbours(design.nodes())  # the weights could not be read until now
        passes = Passes(design, source.select(design.columns, learnt))
        self._include(_Kept(design, *first_pass(passes)))
        return self

    def __add__(self, other: Accumulator) -> Accumulator:
        if not isinstance(other, Accumulator):
            return NotImplemented
        if self._model() != other._model():
            raise PyregError(
                f"Only accumulators of one model can be added, not {quote(self.formula)} and "
                f"{quote(other.formula)} or two with different options."
            )
        total = self._empty()
        for part in (self._kept, other._kept):
            if part:
                total._include(part)
        return total

    def __radd__(self, zero: int) -> Accumulator:
        """So that the built-in sum, which starts from 0, can add accumulators."""
        return self + self._empty() if zero == 0 else NotImplemented

    def fit(self) -> LinearFit:
        """The fit of all rows so far. It has no residuals or fitted values, as no row was kept."""
        if self._kept is None:
            raise DataError("The accumulator has no rows yet. Give it some with .add(chunk).")
        self._kept.census.spelling.require_one_reading_of_na()
        model = Model(*self._kept.copy())  # a copy, which later chunks will not change
        regression = model.least_squares()
        return LinearFit(model, regression, model.linear_inference(regression, CLASSICAL))

    def _with_every_key(self, chunk: Any) -> Any:
        """A row that is a mapping may lack a value. In a small chunk, all the rows may lack it."""
        if not isinstance(chunk, list | tuple) or not all(isinstance(r, Mapping) for r in chunk):
            return chunk
        present = Names([str(key) for key in set().union(*chunk)])
        if self._kept:
            needed = self._kept.design.columns
        else:
            sides = parse_sides(Parser(self.formula))
            roles = self._options.weights, self._options.absorb
            needed = columns_in(part for side in sides for part in side.walk())
            needed += [name for name in roles if isinstance(name, str) and name.isidentifier()]
        absent = [name for name in needed if name not in present]
        return [{**chunk[0], **dict.fromkeys(absent)}, *chunk[1:]]

    def _empty(self) -> Accumulator:
        from copy import copy

        empty = copy(self)
        empty._kept = None
        return empty

    def _model(self) -> object:
        return [side.key for side in parse_sides(Parser(self.formula))], self._options

    def _include(self, part: _Kept) -> None:
        if self._kept is None:
            self._kept = part.copy()
            return
        design, census, sums = self._kept
        mine, theirs = ({term.key for term in d.formula.terms} for d in (design, part.design))
        if mine != theirs:
            raise DataError("The chunks name their columns differently. Give all the same header.")
        census.include(part.census, design)
        sums.include(part.sums)


def _require_no_neighbours(parts: Iterable[Node]) -> None:
    for part in parts:
        if part.op in NEED_ORDER:
            raise PyregError(
                f"{quote(part.typed)} needs neighbouring rows, which a chunk may lack. "
                "Compute it as a column first, or use pyreg.ols."
            )
