"""Find the rows of a file that are no observations: notes at its foot, and totals."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable, Sequence
from itertools import zip_longest
from operator import add, sub

from ..errors import DataError, quote
from .column import Style
from .header import Head
from .records import Record, filled, is_numeral

_TOTAL = r"(?i)(.*\W)?(sub)?tota(ls?|le|al)(\W.*)?|sum|summe|(ins)?gesamt"
_SUMMARIES = (
    *("average", "avg", "mean", "median", "min", "minimum", "max", "maximum", "count", "n"),
    *("sd", "std", "stdev", "std dev", "std. dev.", "variance", "all", "overall"),
)
_NOTE_STARTS = ("source:", "sources:", "note:", "notes:", "# ", "* ", "©")


def mentions_total(text: str) -> bool:
    """A quick test for a word that may label a subtotal."""
    return ("o" in text and "otal" in text) or ("O" in text and "OTAL" in text)


def without_notes(tail: list[Record], head: Head) -> tuple[list[Record], Record | None]:
    """The last rows less those that hold no data, and the first of these that is a note."""
    note, size = None, len(head.layout.header)
    while len(tail) > 1:
        row = tail[-1][1]
        first = next(i for i, cell in enumerate(row) if cell.strip())
        is_lone_word = size > 1 and filled(row) == 1 and not is_numeral(row[first])
        is_words = len(row) < size and not any(map(is_numeral, row))
        is_prose = is_lone_word and first in head.numeric and " " in row[first].strip()
        is_marked = first == 0 and row[0].lower().startswith(_NOTE_STARTS)
        if (is_words and not head.layout.ragged) or is_prose or (is_marked and filled(row) < size):
            note = tail[-1]
        elif not is_lone_word:
            break
        tail = tail[:-1]
    return tail, note


class Totals:
    """Rows that add up others: labelled ones anywhere, and unlabelled ones at either end."""

    def __init__(self, head: Head, tail: list[Record], styles: Sequence[Style]) -> None:
        self.head, self.styles = head, styles
        last = len(tail) - 1
        while last > 0 and self._label(tail[last][1], _SUMMARIES):
            last -= 1
        self.ending = dict(tail[max(last, 0) :])  # the summaries, and one row more
        self.ends = dict(head.rows[:1]) | self.ending
        self.sample = [row for line, row in head.rows + tail if line not in self.ends]

    def are_likely(self) -> bool:
        """Whether a row at either end is labelled or outsized: worth a pass over a large file."""
        if any(self._label(row, _SUMMARIES) for row in self.ends.values()):
            return True
        sizes = [max(map(abs, values), default=0) for values in self._columns(self.sample)]
        for row in self.ends.values():
            values = [abs(value) for [value] in self._columns([row])]
            outsized = sum(value > 1.25 * size for value, size in zip(values, sizes))
            if outsized and 2 * outsized >= min(4, sum(map(bool, values))):
                return True
        return False

    def find(self, rows: Iterable[Record], is_labelled: bool) -> list[Record]:
        suspects, runs = self._runs(rows, is_labelled)
        found = {
            line: row
            for i, (line, row) in enumerate(suspects)
            if self._label(row) and any(self._adds_up(row, run, 1) for run in runs[i : i + 2])
        }
        # A row at either end is compared with all the others that are surely data.
        named = [(line, row) for line, row in suspects if line not in found]
        data = [row for line, row in named if line not in self.ends]
        sums = [sum(parts) for parts in zip(self._sums(data), *runs)]
        means = [total / (sums[-1] or 1) for total in sums[:-1]] + sums[-1:]
        labels = [self._label(row) for _, row in named]
        for line, row in sorted(self.ends.items()):
            if label := self._label(row, _SUMMARIES):
                follows = any(above in found for above in self.ending if above < line)
                is_plain = line in self.ending and (follows or labels.count(label) == 1)
                least = min(2, len(self.head.numeric))
                is_total = is_plain or any(self._adds_up(row, s, least) for s in (sums, means))
            else:
                others = list(map(sub, sums, self._sums([row])))
                has_gap = others[-1] > 3 and filled(row) < min(map(filled, self.sample), default=0)
                is_total = others[-1] > 2 and self._adds_up(row, others, 1 if has_gap else 2)
            if is_total:
                found[line] = row
        return sorted(found.items())

    def refusal(self, record: Record) -> DataError:
        label = self._label(record[1], _SUMMARIES)
        sign = f"it is labelled {quote(label)}" if label else "it is the sum of the other rows"
        return DataError(
            f"{self.head.layout.place(record[0])} looks like a totals row: {sign}. Pass "
            'totals="drop" to leave such rows out, or totals="keep" if it is an observation.'
        )

    def _runs(
        self, rows: Iterable[Record], is_labelled: bool
    ) -> tuple[list[Record], list[list[float]]]:
        """The rows with the label of a total, and the sums of the runs of rows around them."""
        suspects, runs = [], [self._sums([])]
        waiting: list[list[str]] = []
        for line, row in rows:
            is_suspect = (
                self._label(row, _SUMMARIES)
                if line in self.ends
                else is_labelled and mentions_total("".join(row)) and self._label(row)
            )
            if not is_suspect:
                waiting.append(row)
            if is_suspect or len(waiting) > 500:
                runs[-1], waiting = list(map(add, runs[-1], self._sums(waiting))), []
            if is_suspect:
                suspects.append((line, row))
                runs.append(self._sums([]))
        runs[-1] = list(map(add, runs[-1], self._sums(waiting)))
        return suspects, runs

    def _label(self, row: list[str], also: Sequence[str] = ()) -> str:
        words = (cell.strip(" :*") for cell in row if len(cell) < 60 and not is_numeral(cell))
        return next((w for w in words if w.lower() in also or re.fullmatch(_TOTAL, w)), "")

    def _adds_up(self, row: list[str], sums: list[float], least: int) -> bool:
        """Whether enough cells equal these sums, to within the rounding of what was added."""
        present = matches = 0
        for i, [value], total in zip(self.head.numeric, self._columns([row]), sums):
            if value:
                decimals = row[i].strip().partition(self.styles[i].decimal)[2]
                slack = 10.0 ** -len(decimals) * math.sqrt(sums[-1]) / 2 if decimals else 0
                present += 1
                matches += abs(value - total) <= min(slack, abs(value) / 200) + abs(value) * 1e-9
        return matches >= least and 2 * matches >= min(present, 8)

    def _sums(self, rows: list[list[str]]) -> list[float]:
        """The sum of each numeric column, and last the number of rows."""
        return [*map(sum, self._columns(rows)), len(rows)]

    def _columns(self, rows: list[list[str]]) -> list[list[float]]:
        cells = list(zip_longest(*rows, self.head.layout.header, fillvalue=""))
        return [_floats(cells[i][:-1], self.styles[i]) for i in self.head.numeric]


def _floats(cells: Sequence[str], style: Style) -> list[float]:
    """Rough values, with 0 for whatever is not a number."""
    if style.thousands or style.decimal != ".":
        cells = [cell.replace(style.thousands, "").replace(style.decimal, ".") for cell in cells]
    values: list[float] = []
    remaining = iter(["" if cell in style.missing else cell for cell in cells])
    while len(values) < len(cells):
        try:
            values.extend(map(float, remaining))
        except ValueError:
            values.append(0.0)
    return values if math.isfinite(sum(values)) else [v if abs(v) < 1e305 else 0 for v in values]
