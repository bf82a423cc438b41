"""Evaluate expressions on a run of rows, and find the rows that lack something they need."""

from __future__ import annotations

import operator
from array import array
from collections.abc import Iterable, Sequence
from typing import Any, cast

from ..errors import DataError, FormulaError, quote, shorten
from ..numeric.column import Column, require_size
from ..numeric.tolerances import SINGLE
from ..tables.column import RawColumn
from ..tables.labels import label_of, read_labels, typed_label
from ..tables.numbers import Numbers, read_numbers, require_numbers
from ..tables.source import Frame
from .constants import constant, lag_length
from .expression import COMPARISONS, DATE_PARTS, MATH_FUNCTIONS, Node
from .functions import Undefined, function_of, power, quotient, total

_COMPARE = dict(
    zip(COMPARISONS, (operator.eq, operator.ne, operator.le, operator.ge, operator.lt, operator.gt))
)
MOST_LAGGED_PARTS = 5000


class Evaluator:
    """The rows of a frame. First say what is needed with `need`; then evaluate on those `kept`."""

    def __init__(self, frame: Frame, merge_labels: bool = False) -> None:
        self.frame, self.merge_labels = frame, merge_labels
        self.count = max((len(column.cells) for column in frame.values()), default=0)
        self.stamps: Sequence[tuple[str, int] | None] = ()
        self.reasons: dict[int, str] = {}  # why each row left out was
        self.read_as_numbers: dict[str, Numbers] = {}
        self.read_as_labels: dict[str, list[str | None]] = {}
        self._kept: Sequence[int] | None = None
        self._earlier: dict[int, list[Any]] = {}
        self._needed: set[tuple[str, int, bool]] = set()
        self._values: dict[tuple[str, int], Column] = {}

    @property
    def first_column(self) -> RawColumn:
        """The one by which messages and row() number the rows."""
        return next(iter(self.frame.values()))

    def numbers(self, name: str) -> Numbers:
        if name not in self.read_as_numbers:
            numbers = self.read_as_numbers[name] = read_numbers(self.frame[name])
            if len(numbers.missing) == self.count:  # these may all be NA, and other rows hold codes
                self.column_labels(name)
        return self.read_as_numbers[name]

    def column_labels(self, name: str) -> list[str | None]:
        if name not in self.read_as_labels:
            self.read_as_labels[name] = read_labels(self.frame[name], self.merge_labels)
        return self.read_as_labels[name]

    def is_category(self, factor: Node) -> bool:
        if factor.op == "lag":
            return self.is_category(factor.args[0])
        if factor.op == "name":
            column = self.frame[factor.value]
            return column.style.is_category or bool(self.numbers(factor.value).words)
        return factor.op == "C"

    def leave_out(self, rows: Iterable[int], reason: str) -> None:
        for row in rows:
            self.reasons.setdefault(row, reason)
        self._kept = None

    def keep_where(self, condition: Node) -> None:
        """The rows that fail it are left out, but still supply lags to the others."""
        self.need(condition)
        passes = self.values(condition).numerators
        failing = [row for row, passed in zip(self.kept, passes) if not passed]
        self.leave_out(failing, f"{shorten(condition.typed)} is false")
        self._values.clear()

    @property
    def kept(self) -> Sequence[int]:
        if self._kept is None:
            everything = range(self.count)
            self._kept = (
                [i for i in everything if i not in self.reasons] if self.reasons else everything
            )
        return self._kept

    def need(self, part: Node, as_labels: bool = False, lag: int = 0) -> None:
        """Leave out the rows for which this expression has no value."""
        part = part.bare()
        if (part.key, lag, as_labels) in self._needed:
            return
        self._needed.add((part.key, lag, as_labels))
        if lag and len(self._needed) > MOST_LAGGED_PARTS:
            raise FormulaError(
                "The formula reaches back in too many ways. Use fewer lags and diffs."
            )
        if part.op == "name":
            self._need_column(part.value, as_labels, lag)
        elif part.op == "lag":
            self.need(part.args[0], as_labels, lag + lag_length(part))
        elif part.op == "diff":
            self.need(part.args[0], False, lag)
            self.need(part.args[0], False, lag + 1)
        elif part.op in ("C", *DATE_PARTS):
            self.need(part.args[0], True, lag)
        else:
            for arg in part.args:
                self.need(arg, _compares_text(part), lag)

    def _need_column(self, name: str, as_labels: bool, lag: int) -> None:
        if as_labels:
            labels = self.column_labels(name)
            missing = (
                [i for i, label in enumerate(labels) if label is None] if None in labels else []
            )
        else:
            missing = require_numbers(self.frame[name], self.numbers(name)).missing
        if not lag:
            self.leave_out(missing, f"{shorten(name)} is missing")
            return
        gaps = {None, *missing}
        lacking = (row for row, earlier in enumerate(self._earlier_rows(lag)) if earlier in gaps)
        self.leave_out(lacking, "a lag is missing")

    def _earlier_rows(self, lag: int) -> list[Any]:
        if lag not in self._earlier:
            from .timeline import earlier_rows

            self._earlier[lag] = earlier_rows(self.stamps, lag)
        return self._earlier[lag]

    def _sources(self, lag: int) -> Sequence[int]:
        """The row from which each kept row takes a value at this lag."""
        return list(map(self._earlier_rows(lag).__getitem__, self.kept)) if lag else self.kept

    def labels(self, part: Node, lag: int = 0) -> list[str]:
        part = part.bare()
        if part.op in ("C", "lag"):
            return self.labels(part.args[0], lag + (lag_length(part) if part.op == "lag" else 0))
        labels: list[Any]
        if part.op == "name":
            labels = self.column_labels(part.value)
            return cast(list[str], [labels[row] for row in self._sources(lag)])  # none is missing
        values = self.values(part, lag)
        labels = values.numerators if values.denominator == 1 else values.floats()
        names = {value: str(label_of(value)) for value in set(labels)}
        return list(map(names.__getitem__, labels))

    def values(self, part: Node, lag: int = 0) -> Column:
        if (part.key, lag) not in self._values:
            self._values[part.key, lag] = self._evaluate(part.bare(), lag)
        return self._values[part.key, lag]

    def _evaluate(self, part: Node, lag: int) -> Column:
        op, args = part.op, part.args
        if op == "name":
            values = self.numbers(part.value).values
            return values.take(self._sources(lag)) if lag or self.reasons else values
        if (value := constant(part)) is not None:
            return Column.constant(value, len(self.kept))
        if op == "lag":
            return self.values(args[0], lag + lag_length(part))
        if op == "diff":
            parts = [self.values(args[0], lag), -self.values(args[0], lag + 1)]
            return total(parts, f"{part.key}@{lag}")
        if op == "row":
            return Column(list(self.first_column.places)).take(self.kept)
        if op == "trend":
            return Column([stamp[1] + 1 - lag for row in self.kept if (stamp := self.stamps[row])])
        if op in DATE_PARTS:
            return self._date_part(part, lag)
        if op in COMPARISONS:
            return self._comparison(part, lag)
        if op not in ("neg", "+", "*", "/", "^", *MATH_FUNCTIONS):
            raise FormulaError(f"{quote(part.typed)} is not a number, so it cannot stand here.")
        return self._arithmetic(part, [self.values(arg, lag) for arg in args], lag)

    def _arithmetic(self, part: Node, operands: list[Column], lag: int) -> Column:
        op, first, last = part.op, operands[0], operands[-1]
        name = f"{part.key}@{lag}"
        if op in ("neg", "+"):
            return -first if op == "neg" else total(operands, name)
        if op == "*":
            require_size(first.bits() + last.bits())
            return first * last
        fixed = constant(part.args[-1])
        if op == "/" and fixed:
            return first * (1 / fixed)
        if op == "^" and fixed is not None and fixed.denominator == 1 and fixed >= 0:
            require_size(first.bits() * fixed.numerator)
            return first**fixed.numerator
        try:
            if op in MATH_FUNCTIONS:
                return function_of(op, first, name)
            return (quotient if op == "/" else power)(first, last, name)
        except Undefined as problem:
            raise self._undefined(part, lag, problem.row, problem.reason) from None

    def _undefined(self, part: Node, lag: int, kept_row: int, reason: str) -> DataError:
        names = [inner.value for inner in part.walk() if inner.op == "name"]
        row = self.kept[kept_row] if not (lag and names) else self._sources(lag)[kept_row]
        place = (self.frame[names[0]] if names else self.first_column).place(row)
        cells = {name: shorten(self.frame[name].cells[row]) for name in names[:3]}
        there = "".join(f", where {shorten(name)} is {cell}" for name, cell in cells.items())
        condition = quote(f"{part.args[0].typed} > 0") if part.op.startswith("log") else ""
        return DataError(
            f"{shorten(part.typed)} is undefined in {place}{there}: {reason}. "
            f"Correct the row, leave such rows out with where={condition}, or use another form of "
            "the variable."
        )

    def _date_part(self, part: Node, lag: int) -> Column:
        from ..tables.dates import date_part, read_dates

        if part.args[0].op != "name":
            raise FormulaError(f"In {quote(part.typed)}, {part.op}() takes a column of dates.")
        dates = read_dates(self.frame[part.args[0].value])
        return Column(
            [date_part(date, part.op) for row in self._sources(lag) if (date := dates[row])]
        )

    def _comparison(self, part: Node, lag: int) -> Column:
        compare = _COMPARE[part.op]
        if any(arg.op in COMPARISONS for arg in part.args):
            raise FormulaError(
                f"{quote(part.typed)} chains comparisons. Multiply them instead: (1 < x)*(x < 3)."
            )
        if not _compares_text(part):
            # In floats, so that the float 0.1 and the text 0.1 are equal, as a reader expects.
            left, right = (self.values(arg, lag) for arg in part.args)
            if left.denominator == right.denominator == 1:
                return Column(list(map(int, map(compare, left.numerators, right.numerators))))
            kind = "f" if max(left.rounding.relative, right.rounding.relative) >= SINGLE else "d"
            return Column(
                list(map(int, map(compare, *(array(kind, x.floats()) for x in (left, right)))))
            )
        if part.op not in ("==", "!="):
            raise FormulaError(f"In {quote(part.typed)}, text can be compared only by == and !=.")
        text, other = sorted(part.args, key=lambda arg: arg.op != "text")
        label = typed_label(text.value, self.merge_labels)
        return Column([int(compare(found, label)) for found in self.labels(other, lag)])


def _compares_text(part: Node) -> bool:
    return part.op in COMPARISONS and any(arg.op == "text" for arg in part.args)
