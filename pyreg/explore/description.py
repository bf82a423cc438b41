"""What `pyreg.describe` returns, and how it is printed."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from ..errors import PyregError, counted, quote, shorten, suggestion
from ..fitting.chosen_rows import Levels
from ..fitting.estimates import UnknownTerm, find_term
from ..output.document import Block, Paragraph, Printable, Table
from ..output.numbers import fixed, number, whole_number
from ..tables.labels import label_of

MOST_LEVELS_PRINTED = 12  # of a category that was not asked for by name


class Summary(NamedTuple):
    """One column of numbers. What its values do not define is nan."""

    n: int
    missing: int
    mean: float
    stdev: float
    min: float
    median: float
    max: float


class NotDescribed(PyregError, KeyError):
    """A result has nothing under this name."""

    __str__ = PyregError.__str__  # a KeyError would put the message in quotes


class Description(Printable, Mapping[str, Summary]):
    """A `Summary` of each numeric column.

    `counts` has the rows at each level of each category, and `true_in` those that meet each
    condition. `others` says in a sentence what each column without a summary holds, or why it
    cannot be read.
    """

    def __init__(self, prints_every_level: bool) -> None:
        self.summaries: dict[str, Summary] = {}
        self.counts: dict[str, dict[str, int]] = {}
        self.true_in: dict[str, int] = {}
        self.others: dict[str, str] = {}
        self.notes: list[str] = []
        self._missing: dict[str, int] = {}  # of each category
        self._prints_every_level = prints_every_level

    def add_category(
        self, name: str, counts: Mapping[str, int], missing: int, is_date: bool
    ) -> None:
        self.others[name] = (
            f"{shorten(name)} holds {'dates' if is_date else 'labels'}: "
            f"{counted(len(counts), 'distinct value')}, {missing:,} missing."
        )
        if not is_date:
            self.counts[name] = dict(counts)
            self._missing[name] = missing

    def __getitem__(self, name: str) -> Summary:
        if name in self.counts:
            raise NotDescribed(f"{shorten(name)} is a category. See .counts[{quote(name)}].")
        if name in self.others:
            raise NotDescribed(self.others[name])
        return self.summaries[column_named(name, self.summaries)]

    def __iter__(self) -> Iterator[str]:
        return iter(self.summaries)

    def __len__(self) -> int:
        return len(self.summaries)

    def to_dict(self) -> dict[str, Any]:
        numbers = {name: summary._asdict() for name, summary in self.summaries.items()}
        for name, count in self.true_in.items():
            numbers[name]["true_in"] = count
        categories = {
            name: {"n": sum(counts.values()), "missing": self._missing[name], "counts": counts}
            for name, counts in self.counts.items()
        }
        return {**numbers, **self.others, **categories}

    def blocks(self) -> list[Block]:
        return _blocks([], {(): self}, self.notes)


class Descriptions(Printable, Mapping[Any, Description]):
    """A `Description` for each level of `by`, or for each tuple of levels if it names several.

    Levels are text, but a number finds its level too: [1] is ["1"].
    """

    def __init__(self, by: list[str], groups: dict[Levels, Description], notes: list[str]) -> None:
        self.by, self._groups, self._notes = by, groups, notes

    def __getitem__(self, level: Any) -> Description:
        levels = level if isinstance(level, tuple) else (level,)
        # True finds the level "True" of a column of bools, and the level "1" of a condition.
        as_numbers = [int(one) if isinstance(one, bool) else one for one in levels]
        for spelling in (levels, as_numbers):
            group = tuple(label_of(str(one)) or str(one) for one in spelling)
            if group in self._groups:
                return self._groups[group]
        known = [", ".join(group) for group in self._groups]
        raise NotDescribed(f"There is no group {quote(level)}. {suggestion(level, known)}")

    def __iter__(self) -> Iterator[Any]:
        return (group if len(self.by) > 1 else group[0] for group in self._groups)

    def __len__(self) -> int:
        return len(self._groups)

    def to_dict(self) -> dict[str, Any]:
        """Nested, with one layer of levels for each variable in `by`."""
        nested: dict[str, Any] = {}
        for group, description in self._groups.items():
            layer = nested
            for level in group:
                layer = layer.setdefault(level, {})
            layer.update(description.to_dict())
        return nested

    def blocks(self) -> list[Block]:
        return _blocks(self.by, self._groups, self._notes)


def column_named(name: str, columns: Mapping[str, object]) -> str:
    """The key of which `name` is a spelling: log( wage ) finds log(wage)."""
    try:
        return find_term(name, columns)
    except UnknownTerm:
        raise NotDescribed(
            f"There is no column {quote(name)} here. {suggestion(name, columns)}"
        ) from None


def _blocks(
    by: Sequence[str], groups: Mapping[Levels, Description], notes: Sequence[str]
) -> list[Block]:
    """A table of summaries, a table of counts and a sentence on each remaining column."""
    first = next(iter(groups.values()))
    counted_names = [name for name in first.counts if _is_tabulated(name, groups)]
    summaries = [
        [name, *group, *_summary_cells(description, name)]
        for name in first.summaries
        for group, description in groups.items()
    ]
    counts = [
        [name, *group, *cells]
        for name in counted_names
        for group, description in groups.items()
        for cells in _count_cells(description.counts[name], description._missing[name])
    ]
    blocks: list[Block] = []
    labels = "l" * (1 + len(by))
    if summaries:
        header = ["", *by, "n", "Missing", "Mean", "Std. dev.", "Min", "Median", "Max"]
        if first.true_in:
            header.append("True in")
        blocks.append(Table(header, summaries, labels))
    if counts:
        blocks.append(Table(["", *by, "Level", "n", "Percent"], counts, labels + "l"))
    for name in first.others:
        if name not in counted_names:
            blocks.append(Paragraph(_sentence_on(name, groups)))
    return blocks + [Paragraph(note) for note in notes if note]


def _levels_of(name: str, groups: Mapping[Levels, Description]) -> set[str]:
    return {level for description in groups.values() for level in description.counts[name]}


def _is_tabulated(name: str, groups: Mapping[Levels, Description]) -> bool:
    first = next(iter(groups.values()))
    return first._prints_every_level or len(_levels_of(name, groups)) <= MOST_LEVELS_PRINTED


def _sentence_on(name: str, groups: Mapping[Levels, Description]) -> str:
    """One sentence serves for all the groups."""
    first = next(iter(groups.values()))
    if len(groups) > 1 and name in first.counts:
        return f"{shorten(name)} holds {len(_levels_of(name, groups)):,} distinct labels."
    if len({description.others[name] for description in groups.values()}) > 1:
        return f"{shorten(name)} holds dates."
    return first.others[name]


def _summary_cells(description: Description, name: str) -> list[str]:
    summary, true_in = description.summaries[name], description.true_in
    statistics = summary.mean, summary.stdev, summary.min, summary.median, summary.max
    cells = [whole_number(summary.n), whole_number(summary.missing), *map(number, statistics)]
    if true_in:
        cells.append(whole_number(true_in[name]) if name in true_in else "")
    return cells


def _count_cells(counts: Mapping[str, int], missing: int) -> Iterator[list[str]]:
    """Percentages are of the rows that have a level."""
    total = sum(counts.values())
    for level, count in counts.items():
        yield [level, whole_number(count), fixed(100 * count / total, 1)]
    if missing:
        yield ["(missing)", whole_number(missing), ""]
