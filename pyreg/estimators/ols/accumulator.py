"""A fit built up from chunks of rows, in any order and on any number of machines."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from ...errors import DataError, PyregError, listing, quote
from ...fitting.model import Model, first_pass
from ...fitting.options import Options, require_known
from ...fitting.passes import Passes
from ...formula.design import columns_in
from ...formula.expression import NEED_ORDER, Node, Parser
from ...formula.terms import parse_sides
from ...output.files import write_whole
from ...tables.options import checked_options
from ...tables.reading import open_data
from ...tables.source import Names
from .ols import OlsFit
from .stored import OPTIONS, Kept, State, from_json, to_json


class Accumulator:
    """Fit least squares to rows that come in chunks, by keeping only their exact sums.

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
        require_known(reading, OPTIONS)
        _require_no_neighbours(
            part for side in parse_sides(Parser(formula)) for part in side.walk()
        )
        self.formula, self._reading = formula, checked_options(reading)
        self._options = Options(weights=weights, absorb=absorb, labels=labels).checked()
        self._kept: Kept | None = None

    def add(self, chunk: Any) -> Accumulator:
        """Take in more rows, in any form that `ols` accepts. If they are refused, none is kept."""
        if isinstance(chunk, list | tuple) and not chunk:
            return self
        source = open_data(self._with_every_key(chunk), **self._reading._asdict())
        if self._kept:
            header, design, census, _ = self._kept
            learnt = census.spelling.settled_styles()
        else:
            design = self._options.design(self.formula, source.names)
            header, learnt = source.names.names, {}
            _require_no_neighbours(design.nodes())  # the weights could not be read until now
        passes = Passes(design, source.select(design.columns, learnt))
        self._include(Kept(header, design, *first_pass(passes)))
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

    def fit(self) -> OlsFit:
        """The fit of all rows so far. It has no residuals or fitted values, as no row was kept."""
        if self._kept is None:
            raise DataError("The accumulator has no rows yet. Give it some with .add(chunk).")
        self._kept.census.spelling.require_one_reading_of_na()
        _, design, census, sums = self._kept.copy()  # which later chunks will not change
        return OlsFit(Model(design, census, sums))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the exact sums as JSON, which every later version of pyreg will read."""
        write_whole(path, to_json(self._state) + "\n")

    @staticmethod
    def load(path: str | os.PathLike[str]) -> Accumulator:
        """One that was saved. It can take more chunks, and be added to others."""
        try:
            with open(os.fspath(path), "rb") as file:
                data = file.read()
        except (OSError, TypeError, ValueError) as problem:
            reason = getattr(problem, "strerror", None) or "it is not a path"
            raise DataError(f"Cannot read {quote(path)}: {reason}.") from None
        return _with_state(from_json(data, quote(path)))

    def __reduce__(self) -> tuple[Callable[[str], Accumulator], tuple[str]]:
        """A pickle holds the same JSON, and so outlives any change to pyreg's classes."""
        return _unpickle_accumulator, (to_json(self._state),)

    @property
    def _state(self) -> State:
        return State(self.formula, self._options, self._reading, self._kept)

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
        return _with_state(self._state._replace(kept=None))

    def _model(self) -> object:
        return [side.key for side in parse_sides(Parser(self.formula))], self._options

    def _include(self, part: Kept) -> None:
        if self._kept is None:
            self._kept = part.copy()
            return
        _, design, census, sums = self._kept
        mine, theirs = ({term.key for term in d.formula.terms} for d in (design, part.design))
        if mine != theirs:
            raise DataError("The chunks name their columns differently. Give all the same header.")
        census.include(part.census, design)
        sums.include(part.sums)


def _with_state(state: State) -> Accumulator:
    accumulator = Accumulator(state.formula)
    _, accumulator._options, accumulator._reading, accumulator._kept = state
    return accumulator


def _unpickle_accumulator(text: str) -> Accumulator:
    return _with_state(from_json(text, "The pickle"))


# Pickles name this function, so it is found at the top of the package wherever this file may move.
_unpickle_accumulator.__module__ = __name__.removesuffix(".estimators.ols.accumulator")


def _require_no_neighbours(parts: Iterable[Node]) -> None:
    for part in parts:
        if part.op in NEED_ORDER:
            raise PyregError(
                f"{quote(part.typed)} needs neighbouring rows, which a chunk may lack. "
                "Compute it as a column first, or use pyreg.ols."
            )
