"""Signs of a misread column that no one block of rows can show, but all of them together can."""

from __future__ import annotations

from collections.abc import Mapping

from .column import MISSING_MARKS, RawColumn
from .labels import are_codes, refuse_look_alikes
from .misreads import stray_word
from .numbers import Numbers


class Spelling:
    """Each part is kept by the name of the column."""

    def __init__(self) -> None:
        self.words: dict[str, dict[str, str]] = {}  # each label in words, and its first place
        self.first_word: dict[str, str] = {}
        self.first_number: dict[str, str] = {}
        self.has_na: set[str] = set()

    @staticmethod
    def of(
        frame: Mapping[str, RawColumn],
        read_as_numbers: Mapping[str, Numbers],
        read_as_labels: Mapping[str, list[str | None]],
    ) -> Spelling:
        spelling = Spelling()
        for name, numbers in read_as_numbers.items():
            if numbers.words:
                spelling.first_word[name] = frame[name].cite(numbers.words[0])
            elif numbers.count:
                missing = set(numbers.missing)
                first = next(row for row in range(len(numbers.values)) if row not in missing)
                spelling.first_number[name] = frame[name].place(first)
        for name, labels in read_as_labels.items():
            column = frame[name]
            first_rows = dict(zip(reversed(labels), reversed(range(len(labels)))))
            spelling.words[name] = {
                label: column.place(row)
                for label, row in sorted(first_rows.items(), key=lambda pair: pair[1])
                if label and not label.isdigit()
            }
            gaps = (cell for cell, label in zip(column.cells, labels) if label is None)
            may_hide_na = None in first_rows and column.style.missing == MISSING_MARKS
            if may_hide_na and any(isinstance(c, str) and c.strip() == "NA" for c in gaps):
                spelling.has_na.add(name)
        return spelling

    def include(self, other: Spelling) -> None:
        """Take in the evidence of further rows. If the two conflict, nothing changes."""
        first_word = other.first_word | self.first_word
        first_number = other.first_number | self.first_number
        for name in first_word.keys() & first_number.keys():
            raise stray_word(first_word[name], first_number[name], name)
        self.first_word, self.first_number = first_word, first_number
        self.has_na |= other.has_na
        for name, places in other.words.items():
            mine = self.words.setdefault(name, {})
            mine.update({label: place for label, place in places.items() if label not in mine})

    def columns_of_codes(self) -> frozenset[str]:
        """Those in which NA was taken as missing, though it stands among codes like US and DE."""
        return frozenset(name for name in self.has_na if are_codes(self.words[name]))

    def require_distinct_labels(self) -> None:
        for name, places in self.words.items():
            refuse_look_alikes(name, places)
