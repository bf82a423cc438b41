"""Everything that a fit keeps of its rows. The tallies of parts add up to that of the whole."""

from __future__ import annotations

from array import array
from collections import Counter
from fractions import Fraction
from typing import TYPE_CHECKING

from ..errors import DataError, quote, suggestion
from ..formula.design import EFFECT, Batch, Design, build_batch, require_few_levels
from ..formula.functions import function_of
from ..numeric.products import Products
from ..tables.column import MISSING_MARKS
from ..tables.labels import are_codes, refuse_look_alikes, typed_label
from ..tables.misreads import stray_word
from ..tables.source import Piece

if TYPE_CHECKING:
    from ..formula.timeline import Calendar
    from ..numeric.groups import GroupSums


class Tally:
    def __init__(self, design: Design) -> None:
        self.design = design
        self.rows = 0
        self.products = Products()
        self.groups: GroupSums | None = None  # by the first absorbed factor
        self.log_weights = Fraction(0)
        self.dropped = array("q")
        self.reasons: Counter[str] = Counter()
        self.levels: dict[str, set[str]] = {}  # of each categorical factor, by its key
        self.calendar: Calendar | None = None
        # Evidence of misreading, which only all the parts together can settle. By column:
        self.words: dict[str, dict[str, str]] = {}  # each label in words, and its first place
        self.first_word: dict[str, str] = {}
        self.first_number: dict[str, str] = {}
        self.has_na: set[str] = set()

    @staticmethod
    def of(design: Design, piece: Piece) -> Tally:
        batch = build_batch(design, piece())
        tally = Tally(design)
        tally.rows, tally.calendar = batch.rows.count, batch.calendar
        tally.products = Products.of(batch.columns, batch.weights)
        tally.dropped.extend(sorted(batch.rows.reasons))
        tally.reasons.update(batch.rows.reasons.values())
        tally.levels = {key: set(labels) for key, labels in batch.categories.items()}
        tally.levels.update({EFFECT + name: set(batch.groups[name]) for name in design.absorb[1:]})
        if batch.weights:
            tally.log_weights = function_of("log", batch.weights, "").total()
        if design.absorb:
            from ..numeric.groups import GroupSums

            labels = batch.groups[design.absorb[0]]
            tally.groups = GroupSums().add(labels, batch.columns, batch.weights)
        tally._gather_evidence(batch)
        return tally

    def _gather_evidence(self, batch: Batch) -> None:
        rows = batch.rows
        for name, numbers in rows.read_as_numbers.items():
            if numbers.words:
                self.first_word[name] = rows.frame[name].cite(numbers.words[0])
            elif numbers.count:
                missing = set(numbers.missing)
                first = next(row for row in range(rows.count) if row not in missing)
                self.first_number[name] = rows.frame[name].place(first)
        for name, labels in rows.read_as_labels.items():
            column = rows.frame[name]
            first_rows = dict(zip(reversed(labels), reversed(range(rows.count))))
            self.words[name] = {
                label: column.place(row)
                for label, row in sorted(first_rows.items(), key=lambda pair: pair[1])
                if label and not label.isdigit()
            }
            gaps = (cell for cell, label in zip(column.cells, labels) if label is None)
            may_hide_na = None in first_rows and column.style.missing == MISSING_MARKS
            if may_hide_na and any(isinstance(c, str) and c.strip() == "NA" for c in gaps):
                self.has_na.add(name)

    def include(self, other: Tally) -> None:
        """Take in the tally of further rows, which is left as it was."""
        first_word = other.first_word | self.first_word
        first_number = other.first_number | self.first_number
        for name in first_word.keys() & first_number.keys():
            raise stray_word(first_word[name], first_number[name], name)
        levels = {key: self.levels.get(key, set()) | more for key, more in other.levels.items()}
        typed = {factor.key: factor.typed for factor in self.design.formula.factors}
        for key, found in levels.items():
            require_few_levels(
                typed.get(key, key.removeprefix(EFFECT)), len(found), key not in typed
            )
        self.first_word, self.first_number = first_word, first_number
        self.levels.update(levels)
        self.dropped.extend([self.rows + row for row in other.dropped])
        self.rows += other.rows
        self.products = self.products + other.products if self.products.table else other.products
        self.log_weights += other.log_weights
        self.reasons += other.reasons
        self.calendar = other.calendar
        self.has_na |= other.has_na
        for name, places in other.words.items():
            mine = self.words.setdefault(name, {})
            mine.update({label: place for label, place in places.items() if label not in mine})
        if other.groups:
            self.groups = (self.groups or type(other.groups)()).merge(other.groups)

    def columns_of_codes(self) -> frozenset[str]:
        """Those in which NA was taken as missing, though it stands among codes like US and DE."""
        return frozenset(name for name in self.has_na if are_codes(self.words[name]))

    def require_known_labels(self) -> None:
        """A misspelt label in a condition would pass every row, or none."""
        for condition in self.design.where.parts:
            sides = {side.bare().op: side.bare().value for side in condition.args}
            if sides.keys() == {"name", "text"}:
                label = typed_label(sides["text"], self.design.labels == "merge")
                known = self.words[sides["name"]]
                if label not in known and not label.isdigit():
                    raise DataError(
                        f"Column {quote(sides['name'])} has no label {quote(label)} to compare "
                        f"with. {suggestion(label, list(known)[:500])}"
                    )

    def require_distinct_labels(self) -> None:
        if self.design.labels is None:
            for name, places in self.words.items():
                refuse_look_alikes(name, places)
