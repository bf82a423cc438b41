"""Call someone else's routine, and read what it returns in whichever form it comes."""

from __future__ import annotations

import io
import os
import traceback
from collections.abc import Callable, Iterable, Mapping
from contextlib import redirect_stderr, redirect_stdout
from itertools import islice
from threading import RLock
from typing import Any

from ..errors import counted, listing, quote, shorten, suggestion
from .problems import Problem
from .truth import Quantities

Routine = Callable[[list[list[float]], list[float]], object]

PER_COEFFICIENT = ("coef", "se", "t", "p")
PER_ROW = ("fitted", "residuals")
QUANTITIES = (*PER_COEFFICIENT, *PER_ROW, "sigma", "r2", "adj_r2", "f")
_ONE_AT_A_TIME = RLock()  # two threads that hid the printing at once could leave it hidden


class NoAnswer(Exception):
    """The routine gave nothing that can be compared. `check` is "runs" or "shape"."""

    def __init__(self, check: str, problem: Problem, expected: str, got: str) -> None:
        super().__init__(got)
        self.check, self.problem, self.expected, self.got = check, problem, expected, got


class Caller:
    """Runs a routine in silence, and gathers `notes` on what is odd but not wrong."""

    def __init__(self, routine: Routine) -> None:
        self.routine = routine
        self.notes: set[str] = set()

    def answer(self, problem: Problem) -> Quantities:
        X, y = [list(row) for row in problem.X], list(problem.y)
        before = repr((X, y))  # == could fail if the routine puts arrays in the lists
        try:
            with _ONE_AT_A_TIME, redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
                # A generator or a lazy attribute runs the routine's code while it is being read.
                parts = self._parts(self.routine(X, y), problem)
                answer = {name: _numbers(name, part, problem) for name, part in parts.items()}
        except NoAnswer:
            raise
        except (Exception, SystemExit) as error:
            raise NoAnswer("runs", problem, "a result", self._described(error)) from None
        if repr((X, y)) != before:
            self.notes.add("It changes X or y in place, which may surprise its caller.")
        return answer

    def _parts(self, result: object, problem: Problem) -> dict[str, object]:
        if isinstance(result, Mapping):
            if result.get("coef") is None:
                keys = f"the keys {listing(map(quote, result))}" if result else "no keys"
                raise NoAnswer("shape", problem, 'coefficients under the key "coef"', keys)
            for key in result.keys() - QUANTITIES:
                advice = suggestion(key, QUANTITIES)
                self.notes.add(f"The key {quote(key)} was not checked. {advice}")
            parts = {name: result.get(name) for name in QUANTITIES}
        elif getattr(result, "coef", None) is not None:
            parts = {name: getattr(result, name, None) for name in QUANTITIES}
        else:
            return {"coef": result}
        return {name: part for name, part in parts.items() if part is not None}

    def _described(self, error: BaseException) -> str:
        """The exception, and the last line of the routine's own file that it passed through."""
        text = f"{type(error).__name__}: {shorten(error)}".removesuffix(": ")
        frames = traceback.extract_tb(error.__traceback__)
        outside = [frame for frame in frames if frame.filename != __file__]
        if not outside:
            return text
        last = [frame for frame in outside if frame.filename == outside[0].filename][-1]
        return f"{text} ({shorten(os.path.basename(last.filename))}, line {last.lineno})"


def _numbers(name: str, part: Any, problem: Problem) -> list[float]:
    """A number, a vector, or a matrix of one row or one column, as a list of the right length."""
    if name in PER_COEFFICIENT:
        size, meaning = len(problem.X[0]), ", one for each column of X"
    elif name in PER_ROW:
        size, meaning = len(problem.y), ", one for each row"
    else:
        size, meaning = 1, ""
    expected = f"{name} as {counted(size, 'number')}{meaning}"

    most = 10 * len(problem.y)  # so that an endless iterator ends
    rows = [_items(item, most) for item in _items(part, most)]
    widths = set(map(len, rows))
    if len(rows) > 1 and widths != {1}:
        shape = f"a matrix of {len(rows)} × {len(rows[0])}"
        if len(widths) > 1:
            shape = f"a {type(part).__name__} of {len(rows)} parts of different sizes"
        raise NoAnswer("shape", problem, expected, shape)
    cells = [cell for row in rows for cell in row]
    for cell in cells:
        if not hasattr(cell, "__float__") or isinstance(cell, complex | Iterable):
            raise NoAnswer("shape", problem, expected, shorten(repr(cell)))
    if len(cells) != size:
        raise NoAnswer("shape", problem, expected, counted(len(cells), "number"))
    return [float(cell) for cell in cells]


def _items(value: Any, most: int) -> list[Any]:
    """The items of a container, of any array library; anything else is its own only item."""
    if hasattr(value, "to_numpy"):  # iterating over a data frame would give its columns' names
        value = value.to_numpy()
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, Mapping):
        value = value.values()
    if isinstance(value, Iterable) and not isinstance(value, str | bytes):
        return list(islice(value, most))
    return [value]
