"""The input of every estimator: columns, with no table or formula behind them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple, Protocol, TypeVar

from ..numeric.column import Column, SparseColumn
from ..numeric.groups import Labels, Stamp
from ..numeric.products import Key

Result = TypeVar("Result")
_NONE: Mapping[Any, Any] = {}


def _row_number(row: int) -> str:
    return f"row {row + 1}"


def place_among(place: Callable[[int], str], rows: Sequence[int], row: int) -> str:
    return place(rows[row])


class Sample(NamedTuple):
    """Each part has one entry for each row. An auxiliary regression is a changed Sample.

    X holds the intercept's column too, under the key ONE, if there is to be one.
    """

    y: Column
    X: Mapping[Any, Column]
    weights: Column | None = None
    instruments: Mapping[Any, Column] = _NONE  # those that are not among the regressors
    absorbed: Mapping[str, Labels] = _NONE  # by factor, the one with the most levels first
    clusters: Labels = ()
    stamps: Sequence[Stamp] = ()  # without them, the rows are one series of consecutive periods
    place: Callable[[int], str] = _row_number  # where a row came from, for messages
    exposure: Column | None = None  # to which the mean of a count is in proportion

    @property
    def n(self) -> int:
        return len(self.y)

    @property
    def offset(self) -> Column | int:
        """The part of the index that has no coefficient: the log of the exposure, or else 0."""
        return 0 if self.exposure is None else Column.from_floats(self.exposure.logs())

    def column(self, key: Key) -> Column:
        """A regressor or an instrument. The dummy of a level that these rows lack is all zeros."""
        if key in self.X:
            return self.X[key]
        return self.instruments.get(key, SparseColumn({}, self.n))

    def with_regressors(self, added: Mapping[Any, Column]) -> Sample:
        return self._replace(X={**self.X, **added})

    def first_rows(self, count: int) -> Sample:
        return self.take(range(min(count, self.n)))

    def take(self, rows: Sequence[int]) -> Sample:
        return self._replace(
            y=self.y.take(rows),
            X={key: x.take(rows) for key, x in self.X.items()},
            weights=None if self.weights is None else self.weights.take(rows),
            instruments={key: z.take(rows) for key, z in self.instruments.items()},
            absorbed={name: [labels[i] for i in rows] for name, labels in self.absorbed.items()},
            clusters=[self.clusters[i] for i in rows] if self.clusters else (),
            stamps=[self.stamps[i] for i in rows] if self.stamps else (),
            place=partial(place_among, self.place, rows),
            exposure=None if self.exposure is None else self.exposure.take(rows),
        )

    # A sample is the simplest case of `Blocks`.

    def each_block(self, job: Callable[[Sample], Result]) -> Iterable[Result]:
        return [job(self)]

    def whole(self) -> Sample:
        return self


class Blocks(Protocol):
    """A sample that may be too long to hold, and so is gone through a block at a time."""

    def each_block(self, job: Callable[[Sample], Result]) -> Iterable[Result]:
        """The job's result for each block. It may run in another process."""

    def whole(self) -> Sample:
        """All the rows at once, with their stamps."""
