"""The result of an audit, and its printout."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Any

from ..errors import counted, listing, shorten
from ..output.document import Block, Heading, Paragraph, Printable, Table
from ..output.numbers import fixed
from .calling import QUANTITIES
from .checks import Failure

_FAILURES_IN_FULL = 3
_ROWS_SHOWN = 12


@dataclass(frozen=True, repr=False)
class Verdict(Printable):
    """`digits` maps a condition number to the correct digits of the worst coefficient."""

    name: str
    seed: int
    data_sets: int
    checks: list[str]
    failures: list[Failure]
    notes: list[str]
    digits: dict[float, float]

    @property
    def passed(self) -> bool:
        return not self.failures

    def __bool__(self) -> bool:
        """So that `assert audit(routine)` cannot pass a faulty routine."""
        return self.passed

    def to_dict(self) -> dict[str, Any]:
        return {
            "passed": self.passed,
            **vars(self),
            "failures": [failure._asdict() for failure in self.failures],
            "digits": {f"{condition:.0e}": digits for condition, digits in self.digits.items()},
        }

    def blocks(self) -> list[Block]:
        outcome = "passed" if self.passed else "failed"
        blocks: list[Block] = [
            Heading(f"Audit of {shorten(self.name)}: {outcome}"),
            Paragraph(self._summary()),
            *map(Paragraph, self.notes),
        ]
        for failure, previous in zip(self.failures[:_FAILURES_IN_FULL], [None, *self.failures]):
            blocks += _failure_blocks(failure, previous)
        if others := self.failures[_FAILURES_IN_FULL:]:
            blocks.append(Heading("Also failed", 2))
        for failure in others:
            slip = f" Likely slip: {failure.slip}." if failure.slip else ""
            blocks.append(Paragraph(f"{failure.check}: {failure.theorem}.{slip}"))
        if any(self.digits.values()):
            blocks += self._accuracy_blocks()
        return blocks

    def _summary(self) -> str:
        failed = [failure.check for failure in self.failures]
        held = [check for check in self.checks if check not in failed]
        has_answered = "coef" in self.checks
        absent = [name for name in QUANTITIES if has_answered and name not in self.checks]
        sentences = [f"Tried on {counted(self.data_sets, 'data set')}, with seed {self.seed}."]
        for label, names in ("Failed", failed), ("Held", held), ("Not returned", absent):
            if names:
                sentences.append(f"{label}: {listing(names, most=len(names))}.")
        return " ".join(sentences)

    def _accuracy_blocks(self) -> list[Block]:
        header = ["Condition number", *(f"1e{math.log10(size):.0f}" for size in self.digits)]
        row = ["Correct digits", *(fixed(digits, 1) for digits in self.digits.values())]
        return [
            Heading("Accuracy, which does not decide the verdict", 2),
            Table(header, [row]),
            Paragraph(
                "Of the worst coefficient, as two regressors draw together. In floats, QR loses "
                "one digit for each power of ten, and forming X'X loses two."
            ),
        ]


def _data_blocks(failure: Failure) -> list[Block]:
    n, k = len(failure.y), len(failure.X[0]) - 1
    size = f"The smallest data found to break this have n = {n} and k = {k}"
    if n > _ROWS_SHOWN:
        size += f". The failure's X and y hold them all; the first {_ROWS_SHOWN} rows are"
    rows = [[_in_full(value) for value in (y, *x[1:])] for x, y in zip(failure.X, failure.y)]
    return [
        Paragraph(f"{failure.theorem}. {size}:"),
        Table(["y", *(f"x{j + 1}" for j in range(k))], rows[:_ROWS_SHOWN], align="r"),
    ]


def _failure_blocks(failure: Failure, previous: Failure | None) -> list[Block]:
    blocks: list[Block] = [Heading(f"Failed: {failure.check}", 2)]
    if previous and (previous.X, previous.y) == (failure.X, failure.y):
        blocks.append(Paragraph(f"{failure.theorem}. On the same data:"))
    else:
        blocks += _data_blocks(failure)
    if isinstance(failure.expected, str) or isinstance(failure.got, str):
        blocks.append(Paragraph(f"Expected {failure.expected}, and got {failure.got}."))
    else:
        blocks.append(_side_by_side(failure.quantity, failure.expected, failure.got))
    if failure.slip:
        blocks.append(Paragraph(f"Likely slip: {failure.slip}."))
    return blocks


def _side_by_side(quantity: str, expected: list[float], got: list[float]) -> Table:
    """The pairs that differ most, to as many digits as it takes to show the difference."""
    gaps = [abs(a - b) if math.isfinite(b) else math.inf for a, b in zip(expected, got)]
    worst_first = sorted(range(len(gaps)), key=gaps.__getitem__, reverse=True)
    worst = worst_first[0]
    digits = 6
    while digits < 17 and f"{expected[worst]:.{digits - 2}g}" == f"{got[worst]:.{digits - 2}g}":
        digits += 1
    rows = []
    for i in sorted(worst_first[:_ROWS_SHOWN]):
        label = quantity if len(expected) == 1 else f"{quantity} [{i}]"
        rows.append([label, f"{expected[i]:.{digits}g}", f"{got[i]:.{digits}g}"])
    return Table(["", "Expected", "Got"], rows)


def _in_full(value: float) -> str:
    """With every digit, so that typing the data in gives the same failure."""
    return repr(value + 0.0).removesuffix(".0")
