"""A model as the user stated it: the formula, and the columns that the options name."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

from ..errors import shorten
from ..numeric.products import Key
from .expression import LAGS, NEED_ORDER, SUMMARIES, Node, node
from .terms import EVERY_ROW, Conditions, Formula, require_few_terms

if TYPE_CHECKING:
    from .timeline import Calendar


class Design(NamedTuple):
    """A formula, and the columns that play another part than response or regressor."""

    formula: Formula
    weights: str | None = None  # a column's name, or the text of an expression
    cluster: str | None = None
    absorb: tuple[str, ...] = ()  # the first is absorbed by group sums, the others by dummies
    entity: str | None = None
    time: str | None = None
    labels: str | None = None  # "merge" or "distinct": what to make of "North" and "north"
    where: Conditions = EVERY_ROW
    weighting: Node | None = None  # the `weights`, parsed
    consecutive: bool = False  # each row is the next period, in the order of `time` if given
    exposure: Node | None = None
    # What a fit has learnt from its data, and new data must keep to:
    calendar: Calendar | None = None
    shown_by: str | None = None  # for an order not stated: the dates that rise, or "" if none
    categorical: frozenset[str] | None = None  # the keys of the factors that are categories

    @property
    def weight_columns(self) -> list[str]:
        return columns_in(self.weighting.walk()) if self.weighting else []

    def nodes(self) -> list[Node]:
        """Every part of the formula, the conditions and the weights."""
        conditions = (part for condition in self.where.parts for part in condition.walk())
        return [*self.measured_parts(), *conditions]

    def measured_parts(self) -> list[Node]:
        """Every part of the formula, the weights and the exposure."""
        options = filter(None, (self.weighting, self.exposure))
        return [*self.formula.nodes, *(part for option in options for part in option.walk())]

    def uses_any(self, operations: Iterable[str]) -> bool:
        return not {part.op for part in self.nodes()}.isdisjoint(operations)

    @property
    def groupings(self) -> list[str]:
        return [name for name in (self.cluster, *self.absorb, self.entity) if name]

    @property
    def columns(self) -> list[str]:
        """Every column of the data that is used."""
        names = [*columns_in(self.nodes()), *self.groupings, self.time]
        return [name for name in dict.fromkeys(names) if name is not None]

    @property
    def has_lags(self) -> bool:
        return self.uses_any(LAGS)

    @property
    def lags_of_response(self) -> list[Node]:
        """The lags and differences, among the regressors, that use the columns of the response."""
        own = set(columns_in(self.formula.response.walk()))
        parts = (part for factor in self.formula.factors for part in factor.walk())
        return [part for part in parts if part.op in LAGS and own <= set(columns_in(part.walk()))]

    @property
    def order_is_stated(self) -> bool:
        return bool(self.time) or self.consecutive

    @property
    def has_order(self) -> bool:
        """It was stated; or else the fit follows the rows, of a table that leaves no doubt."""
        return self.order_is_stated or self.shown_by is not None

    @property
    def uses_order(self) -> bool:
        """Whether the rows have places in time."""
        return self.has_order or bool(self.entity) or self.uses_any(NEED_ORDER)

    @property
    def needs_all_rows(self) -> bool:
        """Whether a row's values depend on other rows, so that all must be read at once."""
        return self.uses_order or self.uses_any(SUMMARIES)


def columns_in(parts: Iterable[Node]) -> list[str]:
    return [part.value for part in parts if part.op == "name"]


def column_key(numbers: Iterable[str], levels: Iterable[tuple[str, str]] = ()) -> Key:
    """Names the product of some numeric factors and the dummies of some (factor, level) pairs."""
    return tuple(sorted(numbers)), tuple(sorted(levels))


def variable(name: str) -> Node:
    """The expression that is just this column."""
    return node("name", name, value=name)


def require_few_levels(name: str, count: int, is_effect: bool = False) -> None:
    """Refuse a category that needs too many dummies. `is_effect` says that it is in absorb=."""
    advice = f"{shorten(name)} has at least {count:,} levels. "
    if is_effect:
        advice += "Only the largest absorbed factor is free of this limit."
    else:
        advice += "If it identifies people, firms or the like, pass it as absorb= instead."
    require_few_terms(count - 1, advice)
