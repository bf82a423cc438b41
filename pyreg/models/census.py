"""What a pass over the data learns apart from the sums: the rows left out, and the levels seen."""

from __future__ import annotations

from array import array
from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING

from ..errors import counted, listing
from ..formula.coding import Coding
from ..formula.design import Design
from ..formula.rows import Rows
from ..tables.spelling import Spelling

if TYPE_CHECKING:
    from ..formula.timeline import Calendar


class Census:
    """That of each block of rows adds up to that of the whole table."""

    def __init__(self) -> None:
        self.rows = 0  # used or not
        self.dropped = array("q")  # the positions of the rows left out
        self.reasons: Counter[str] = Counter()  # why they were
        self.levels: dict[str, set[str]] = {}  # of each categorical factor, by its key
        self.calendar: Calendar | None = None
        self.spelling = Spelling()
        self.notes_on_lags: Sequence[str] = ()  # a model with lags is read as one block

    @staticmethod
    def of(rows: Rows) -> Census:
        census, evaluator = Census(), rows.evaluator
        census.rows, census.calendar = evaluator.count, rows.calendar
        census.dropped.extend(sorted(evaluator.reasons))
        census.reasons.update(evaluator.reasons.values())
        census.levels = {key: set(labels) for key, labels in rows.categories.items()}
        census.spelling = Spelling.of(
            evaluator.frame, evaluator.read_as_numbers, evaluator.read_as_labels
        )
        census.notes_on_lags = rows.notes
        return census

    def include(self, other: Census, design: Design) -> None:
        """Take in that of further rows, which is left as it was. A refusal changes nothing."""
        levels = {key: self.levels.get(key, set()) | more for key, more in other.levels.items()}
        if any(found != self.levels.get(key) for key, found in levels.items()):
            Coding(design, levels).require_few_columns()
        self.spelling.include(other.spelling)
        self.levels.update(levels)
        self.dropped.extend([self.rows + row for row in other.dropped])
        self.rows += other.rows
        self.reasons += other.reasons
        self.calendar = other.calendar

    @property
    def left_out(self) -> str:
        return rows_left_out(self.reasons, self.rows)


def rows_left_out(reasons: Counter[str], rows: int) -> str:
    """A sentence on the rows left out, or nothing if there are none."""
    if not reasons:
        return ""
    commonest_first = sorted(reasons, key=lambda reason: (-reasons[reason], reason))
    why = listing(f"{reasons[reason]:,} where {reason}" for reason in commonest_first)
    return f"{reasons.total():,} of {counted(rows, 'row')} left out: {why}."
