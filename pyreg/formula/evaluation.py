"""Evaluate expressions on a run of rows, and find the rows that lack something they need."""

from __future__ import annotations

from array import array
from collections.abc import Iterable, Sequence
from operator import eq, ge, gt, le, lt, ne
from typing import Any, NamedTuple, cast

from ..errors import DataError, FormulaError, quote, shorten
from ..numeric.column import Column, require_size
from ..numeric.groups import earlier_rows
from ..numeric.tolerances import SINGLE
from ..tables.cells import RawColumn
from ..tables.labels import label_of, read_labels, typed_label
from ..tables.numbers import Numbers, read_numbers
from ..tables.source import Frame
from .constants import constant, lag_length
from .expression import COMPARISONS, DATE_PARTS, EXTREMES, LOGIC, MATH_FUNCTIONS, SUMMARIES, Node
from .functions import Undefined, extreme, function_of, power, quotient, stacked, summaries, total
from .variables import declared_style, names_a_date

_COMPARE = {"==": eq, "!=": ne, "<=": le, ">=": ge, "<": lt, ">": gt}
MOST_LAGGED_PARTS = 5000
LAG_IS_MISSING = "a lag is missing"
_JUDGED_BY_ROW = (*LOGIC, "missing")  # conditions that can hold though a value is missing


class _Lookup(NamedTuple):
    """Values, and the position among them of each row that has one."""

    values: Column
    positions: dict[int, int]


class Evaluator:
    """The rows of a frame. First say what is needed with `need`; then evaluate on those `kept`.

    Most methods take a `lag`: how many periods before each row the expression is read.
    """

    def __init__(self, frame: Frame, merge_labels: bool = False) -> None:
        self.frame, self.merge_labels = frame, merge_labels
        self.count = max((len(column.cells) for column in frame.values()), default=0)
        self.stamps: Sequence[tuple[str, int] | None] = ()  # each row's entity and period
        self.earlier: dict[int, list[Any]] = {}  # by lag, the row from which each row takes it
        self.reasons: dict[int, str] = {}  # for each row that is left out, why
        self.read_as_numbers: dict[str, Numbers] = {}
        self.read_as_labels: dict[str, list[str | None]] = {}
        self._candidates: Sequence[int] = range(self.count)
        self._summarised: Sequence[int] = range(self.count)  # the rows of mean() and the like
        # What has been worked out so far, by an expression's key and its lag:
        self._kept: Sequence[int] | None = None
        self._needed: set[tuple[str, int, bool]] = set()
        self._values: dict[tuple[str, int], Column] = {}
        self._truths: dict[tuple[str, int], dict[int, bool | None]] = {}
        self._lookups: dict[tuple[str, int], _Lookup] = {}

    def among(self, rows: Sequence[int]) -> Evaluator:
        """A fresh start on these rows, which reads no column again. Other rows supply lags."""
        other = Evaluator(self.frame, self.merge_labels)
        other._candidates, other._summarised = rows, self._summarised
        other.stamps, other.earlier, other._truths = self.stamps, self.earlier, self._truths
        other.read_as_numbers, other.read_as_labels = self.read_as_numbers, self.read_as_labels
        return other

    def only(self, rows: Sequence[int]) -> Evaluator:
        """The same, where mean() and the like are to be those of these rows too."""
        other = self.among(rows)
        other._summarised, other._truths = rows, {}
        return other

    @property
    def first_column(self) -> RawColumn:
        """The one by which messages and row() number the rows."""
        return next(iter(self.frame.values()))

    def numbers(self, name: str) -> Numbers:
        if name not in self.read_as_numbers:
            numbers = self.read_as_numbers[name] = read_numbers(self.frame[name])
            if len(numbers.missing) == self.count:
                # Every cell here may be NA in a column of codes, such as US and NA. Read as labels
                # too, it can be judged together with the other blocks of rows.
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
        already = len(self.reasons)
        for row in rows:
            self.reasons.setdefault(row, reason)
        if len(self.reasons) > already:
            self._kept = None
            self._values.clear()

    def keep_where(self, condition: Node) -> None:
        """The rows that fail it are left out, but still supply lags to the others."""
        self.need(condition)
        passes = self._zeros_and_ones(condition, 0)
        failing = [row for row, passed in zip(self.kept, passes) if not passed]
        self.leave_out(failing, f"{shorten(condition.typed)} is false")

    @property
    def kept(self) -> Sequence[int]:
        if self._kept is None:
            self._kept = self._candidates
            if self.reasons:
                self._kept = [row for row in self._candidates if row not in self.reasons]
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
            self.need(part.args[0], False, lag + lag_length(part))
        elif part.op in ("C", *DATE_PARTS):
            self.need(part.args[0], True, lag)
        elif part.op == "trend":
            unplaced = [row for row, stamp in enumerate(self.stamps) if stamp is None]
            self.leave_out(unplaced, "the period is missing")
        elif part.op in ("ifelse", *SUMMARIES):
            positions = self._lookup(part, lag).positions
            lacking = [row for row in self.kept if row not in positions]
            self.leave_out(lacking, f"{shorten(part.typed)} is missing")
        elif part.op in _JUDGED_BY_ROW:
            truths = self._truth(part, self.kept, lag)
            unknown = [row for row in self.kept if truths[row] is None]
            self.leave_out(unknown, f"{shorten(part.typed)} turns on a missing value")
        else:
            for arg in part.args:
                self.need(arg, _compares_text(part), lag)

    def _need_column(self, name: str, as_labels: bool, lag: int) -> None:
        if as_labels:
            labels = self.column_labels(name)
            missing = []
            if None in labels:  # a quick search, which spares most columns the slower loop
                missing = [row for row, label in enumerate(labels) if label is None]
        elif words := self.numbers(name).words:
            label = max(filter(None, self.column_labels(name)), default="")
            dummy = f"{shorten(name if name.isidentifier() else f'`{name}`')} == {quote(label)}"
            raise DataError(
                f"{self.frame[name].cite(words[0])}, where a finite number is needed. For the "
                f"dummy of a label, write {dummy}. If the cell marks a missing value, name it "
                "with missing=."
            )
        else:
            missing = self.numbers(name).missing
        if not lag:
            self.leave_out(missing, f"{shorten(name)} is missing")
            return
        gaps = {None, *missing}
        lacking = (row for row, earlier in enumerate(self._earlier_rows(lag)) if earlier in gaps)
        self.leave_out(lacking, LAG_IS_MISSING)

    def _earlier_rows(self, lag: int) -> list[Any]:
        if lag not in self.earlier:
            self.earlier[lag] = earlier_rows(self.stamps, lag)
        return self.earlier[lag]

    def _sources(self, lag: int) -> Sequence[int]:
        """The row from which each kept row takes a value at this lag."""
        return list(map(self._earlier_rows(lag).__getitem__, self.kept)) if lag else self.kept

    def labels(self, part: Node, lag: int = 0) -> list[str]:
        """The expression as a category: its level in each row kept."""
        part = part.bare()
        if part.op == "C":
            return self.labels(part.args[0], lag)
        if part.op == "lag":
            return self.labels(part.args[0], lag + lag_length(part))
        labels: list[Any]
        if part.op == "name":
            labels = self.column_labels(part.value)
            return cast(list[str], [labels[row] for row in self._sources(lag)])  # none is missing
        values = self.values(part, lag)
        labels = values.numerators if values.denominator == 1 else values.floats()
        names = {value: str(label_of(value)) for value in set(labels)}
        return list(map(names.__getitem__, labels))

    def values(self, part: Node, lag: int = 0) -> Column:
        """The expression as numbers, one for each row kept."""
        if (part.key, lag) not in self._values:
            self._values[part.key, lag] = self._evaluate(part.bare(), lag)
        return self._values[part.key, lag]

    def _evaluate(self, part: Node, lag: int) -> Column:
        op, args = part.op, part.args
        if op == "name":
            values = self.numbers(part.value).values
            is_whole_column = lag == 0 and len(self.kept) == self.count
            return values if is_whole_column else values.take(self._sources(lag))
        if (value := constant(part)) is not None:
            return Column.constant(value, len(self.kept))
        if op == "lag":
            return self.values(args[0], lag + lag_length(part))
        if op == "diff":
            parts = [self.values(args[0], lag), -self.values(args[0], lag + lag_length(part))]
            return total(parts, f"{part.key}@{lag}")
        if op == "row":
            return Column(list(self.first_column.places)).take(self.kept)
        if op == "trend":
            return Column([stamp[1] + 1 - lag for row in self.kept if (stamp := self.stamps[row])])
        if op in DATE_PARTS:
            return self._date_part(part, lag)
        if op in COMPARISONS:
            return self._comparison(part, lag)
        if op in ("ifelse", *SUMMARIES):
            values, positions = self._lookup(part, lag)
            return values.take(map(positions.__getitem__, self.kept))
        if op in _JUDGED_BY_ROW:
            truths = self._truth(part, self.kept, lag)
            return Column([1 if truths[row] else 0 for row in self.kept])
        if op not in ("neg", "+", "*", "/", "^", *MATH_FUNCTIONS, *EXTREMES):
            raise FormulaError(f"{quote(part.typed)} is not a number, so it cannot stand here.")
        return self._arithmetic(part, [self.values(arg, lag) for arg in args], lag)

    def _arithmetic(self, part: Node, operands: list[Column], lag: int) -> Column:
        op, first, last = part.op, operands[0], operands[-1]
        name = f"{part.key}@{lag}"  # under which the result's rounding error is recorded
        if op in ("neg", "+"):
            return -first if op == "neg" else total(operands, name)
        if op in EXTREMES:
            return extreme(op, first, last, name)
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
            if op == "/":
                return quotient(first, last, name)
            return power(first, last, name)
        except Undefined as problem:
            condition = quote(f"{part.args[0].typed} > 0") if op.startswith("log") else ""
            raise DataError(
                f"{shorten(part.typed)} is undefined in {self.place(part, problem.row, lag)}: "
                f"{problem.reason}. Correct the row, leave such rows out with where={condition}, "
                "or use another form of the variable."
            ) from None

    def _lookup(self, part: Node, lag: int) -> _Lookup:
        """For the functions that read their arguments in other rows than just those kept."""
        if (part.key, lag) not in self._lookups:
            work_out = self._chosen if part.op == "ifelse" else self._summary
            self._lookups[part.key, lag] = work_out(part, lag)
        return self._lookups[part.key, lag]

    def _chosen(self, part: Node, lag: int) -> _Lookup:
        """Each branch is read only in its own rows, so ifelse(x > 0, log(x), 0) is safe."""
        condition, yes, no = part.args
        truths = self._truth(condition, self.kept, lag)
        rows: list[int] = []
        columns = []
        for branch, truth in (yes, True), (no, False):
            own = self.among([row for row in self.kept if truths[row] is truth])
            own.need(branch, lag=lag)
            rows += own.kept
            columns.append(own.values(branch, lag))
        positions = {row: position for position, row in enumerate(rows)}
        return _Lookup(stacked(columns, f"{part.key}@{lag}"), positions)

    def _summary(self, part: Node, lag: int) -> _Lookup:
        """Every row gets that of its group, even a row that has no value to add to it."""
        x, *by = part.args
        group_of = dict.fromkeys(range(self.count), "")
        if by:
            grouped = self.among(range(self.count))
            grouped.need(by[0], as_labels=True)
            group_of = dict(zip(grouped.kept, grouped.labels(by[0])))
        used = self.among([row for row in self._summarised if row in group_of])
        used.need(x)
        labels = [group_of[row] for row in used.kept]
        groups, values = summaries(part.op, used.values(x), labels, f"{part.key}@{lag}")
        position_of = {group: position for position, group in enumerate(groups)}
        positions = {
            row: position_of[group_of[source]]
            for row, source in zip(self.kept, self._sources(lag))
            if group_of.get(source) in position_of
        }
        return _Lookup(values, positions)

    def place(self, part: Node, position: int, lag: int = 0) -> str:
        """For a message: the row at this position among those kept, and the cells that it uses."""
        names = [inner.value for inner in part.walk() if inner.op == "name"]
        if not names:
            return self.first_column.place(self.kept[position])
        row = self._sources(lag)[position]
        cells = {name: shorten(self.frame[name].cells[row]) for name in names[:3]}
        there = "".join(f", where {shorten(name)} is {cell}" for name, cell in cells.items())
        return self.frame[names[0]].place(row) + there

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
        if not _compares_text(part):
            left, right = _comparable(*(self.values(arg, lag) for arg in part.args))
            return Column(list(map(int, map(compare, left, right))))
        text, other = sorted(part.args, key=lambda arg: arg.op != "text")
        signs = self._order_of_dates(part, other.bare(), text.value)
        if signs is not None:
            flip = -1 if part.args[0] is text else 1
            return Column([int(compare(flip * signs[row], 0)) for row in self._sources(lag)])
        styles = {name: column.style for name, column in self.frame.items()}
        label = typed_label(text.value, self.merge_labels, declared_style(other, styles))
        return Column([int(compare(found, label)) for found in self.labels(other, lag)])

    def _order_of_dates(self, comparison: Node, side: Node, text: str) -> list[Any] | None:
        """Where each row's date lies against the text's. None if labels are being compared."""
        is_equality = comparison.op in ("==", "!=")
        if side.op == "name" and (names_a_date(text) or (text[:1].isdigit() and not is_equality)):
            from ..tables.dates import order_against

            try:
                return order_against(self.frame[side.value], text)
            except DataError:
                if not is_equality:  # a label may look like a date, among others that do not
                    raise
        if is_equality:
            return None
        raise FormulaError(
            f"In {quote(comparison.typed)}, text can be compared only by == and !=, unless it is "
            "a date such as '2024-03-31' and the other side is a column."
        )

    def _truth(self, condition: Node, rows: Sequence[int], lag: int) -> dict[int, bool | None]:
        """Whether a condition holds, by row, for at least these rows. None means "unknown"."""
        condition = condition.bare()
        known = self._truths.setdefault((condition.key, lag), {})
        new = [row for row in rows if row not in known]
        if condition.op == "not":
            inner = self._truth(condition.args[0], new, lag)
            known.update({row: None if inner[row] is None else not inner[row] for row in new})
        elif condition.op in ("and", "or"):
            known.update(self._truth_of_joined(condition, new, lag))
        elif condition.op == "missing":
            [x], part = condition.args, self.among(new)
            part.need(x, part.is_category(x.bare()), lag)
            known.update({row: row in part.reasons for row in new})
        elif new or not known:  # even with no rows to judge, its columns must be read once
            part = self.among(new)
            part.need(condition, lag=lag)
            known.update(dict.fromkeys(new))
            known.update(zip(part.kept, map(bool, part._zeros_and_ones(condition, lag))))
        return known

    def _truth_of_joined(
        self, condition: Node, rows: Sequence[int], lag: int
    ) -> dict[int, bool | None]:
        """One true part settles an "or", and one false part an "and", whatever the others are.

        So a row with a = 1 passes "a > 0 or b > 0" though its b is missing, as in R and SQL. And a
        part is tried only on the rows still open, so "x > 0 and log(x) < 2" takes no log of zero.
        """
        decisive = condition.op == "or"
        result: dict[int, bool | None] = dict.fromkeys(rows, not decisive)
        for part in condition.args:
            truths = self._truth(part, rows, lag)
            for row in rows:
                if truths[row] is decisive or truths[row] is None:
                    result[row] = truths[row]
            rows = [row for row in rows if result[row] is not decisive]
        return result

    def _zeros_and_ones(self, condition: Node, lag: int) -> list[int]:
        """A condition's values. A dummy may stand as one, but no other number may."""
        advice = 'Compare a column with a value each time, as in "x == 1 or x == 2".'
        if condition.op == "text" or constant(condition) is not None:
            raise FormulaError(f"{shorten(condition.typed)} is not a condition. {advice}")
        values = self.values(condition, lag)
        if strays := set(values.numerators) - {0, values.denominator}:
            position = next(i for i, value in enumerate(values.numerators) if value in strays)
            raise DataError(
                f"{shorten(condition.typed)} is not a condition: it is neither 0 nor 1 in "
                f"{self.place(condition, position, lag)}. {advice}"
            )
        return values.numerators


def _comparable(left: Column, right: Column) -> tuple[Sequence[float], Sequence[float]]:
    """Two columns as whole numbers if they are such, and otherwise as floats.

    Exactly, the float 0.1 differs from the 0.1 typed in a condition. Rounded to the precision in
    which the data were held, the two are equal, as a reader expects.
    """
    if left.denominator == right.denominator == 1:
        return left.numerators, right.numerators
    is_single = max(left.rounding.relative, right.rounding.relative) >= SINGLE
    precision = "f" if is_single else "d"
    return array(precision, left.floats()), array(precision, right.floats())


def _compares_text(part: Node) -> bool:
    return part.op in COMPARISONS and any(arg.op == "text" for arg in part.args)
