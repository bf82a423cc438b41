"""Columns that were made from others before pyreg saw them, such as expersq, y81nrinc and lwage.

Nobody can raise exper and hold expersq fixed. So a column that equals, in every row, the square or
the product of the model's variables, or the log of a column of the table, is read as if the formula
had said so. Files round their numbers, so "equals" means to the digits that were written.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from copy import copy
from fractions import Fraction
from itertools import combinations_with_replacement, compress, islice, product
from typing import Any

from ..errors import DataError, joined
from ..formula.design import columns_in, variable
from ..formula.evaluation import Evaluator
from ..formula.expression import Node, node
from ..numeric.column import Column
from ..numeric.tolerances import MOST_ROUNDING, SEVEN_DIGITS, written_rounding
from ..tables.cells import value_of
from ..tables.source import Source, whole_frame
from .fit import Fit

LOGS = {"log": 1.0, "log10": math.log(10)}  # the natural logarithms in one unit of each
_A_FEW_ROWS = 20


class ReadyMade:
    """`recipes` has, by a column's name, the expression that gives it in every row used.

    `rows` can evaluate the recipes too. An Accumulator has kept no rows, so its fit has no recipes.
    """

    def __init__(self, fit: Fit) -> None:
        self._fit, formula = fit, fit.design.formula
        self.recipes: dict[str, Node] = {}
        self.rows = fit.rows.evaluator if fit.has_rows else None
        self._on_the_right: list[str] = []
        if self.rows is None:
            return
        self._on_the_right = self._numeric_columns(self.rows, formula.factors)
        on_the_left = self._numeric_columns(self.rows, [formula.response])
        with suppress(OverflowError):  # values too large for floats
            self._find_products(self.rows)
            if fit.table is not None:
                self._find_logs(self.rows, fit.table, [*on_the_left, *self._on_the_right])

    def written_out(self, part: Node) -> Node:
        """The expression with each ready-made column replaced by its recipe."""
        if not self.recipes or part.op == "C":
            return part
        if part.op == "name" and part.value in self.recipes:
            return self.written_out(self.recipes[part.value])
        return part._replace(args=tuple(map(self.written_out, part.args)))

    def with_logs_kept(self, unless_of: Sequence[str] = ()) -> ReadyMade:
        """Where lsales is a variable of its own, unless sales is in the model or among these."""
        other, in_use = copy(self), [*self._on_the_right, *unless_of]
        other.recipes = {
            name: recipe
            for name, recipe in self.recipes.items()
            if recipe.op not in LOGS
            or name not in self._on_the_right
            or recipe.args[0].value in in_use
        }
        return other

    def notes(self) -> Iterator[str]:
        if self.recipes:
            found = joined([f"{name} is {recipe.typed}" for name, recipe in self.recipes.items()])
            subject = "it is" if len(self.recipes) == 1 else "each is"
            yield f"In every row used, {found}, so {subject} read as that."

    def _numeric_columns(self, rows: Evaluator, parts: Sequence[Node]) -> list[str]:
        """The names of those that the expressions use as numbers."""
        numeric = [part for part in parts if part.key not in self._fit.levels]
        names = dict.fromkeys(name for part in numeric for name in columns_in(part.walk()))
        return [x for x in names if x in rows.read_as_numbers and not rows.numbers(x).words]

    def _would_make_a_ring(self, name: str, recipe: Node) -> bool:
        return name in columns_in(self.written_out(recipe).walk())

    def _find_products(self, rows: Evaluator) -> None:
        factors = [x for x in self._fit.design.formula.factors if x.key not in self._fit.levels]
        parts = {part.key: part for part in (*map(variable, self._on_the_right), *factors)}
        if len(parts) < 2:
            return
        columns = {key: rows.values(part) for key, part in parts.items()}
        # If each of three columns is the product of the other two, the last is the ready-made one.
        for name in reversed(self._on_the_right):
            own = variable(name).key
            others = {key: column for key, column in columns.items() if key != own}
            for first, second in _factors_of(columns[own], others):
                recipe = _product_of(parts[first], parts[second])
                if not self._would_make_a_ring(name, recipe):
                    self.recipes = {name: recipe, **self.recipes}
                    break

    def _find_logs(self, rows: Evaluator, table: Source, names: list[str]) -> None:
        """One row shows which columns of the table could serve. Those are then read together."""
        # A log is seldom a whole number, and to round it to one would leave nothing to compare.
        names = [x for x in names if rows.values(variable(x)).denominator > 1]
        if not (names := [x for x in names if x not in self.recipes]):
            return
        row = _first_row(table, rows, beside=names[0])
        suspects = [
            (name, function, other)
            for name, function, other in product(names, LOGS, row)
            if other != name and _is_log(row.get(name, math.inf), row[other], function, math.inf)
        ]
        self.rows = rows = _with_columns(rows, table, [other for _, _, other in suspects])
        for name, function, other in suspects:
            recipe = node(function, f"{function}({other})", variable(other))
            is_open = name not in self.recipes and not self._would_make_a_ring(name, recipe)
            if is_open and self._is_log_throughout(rows, name, function, other):
                self.recipes[name] = recipe

    def _is_log_throughout(self, rows: Evaluator, name: str, function: str, other: str) -> bool:
        logs = rows.numbers(name)
        try:
            originals = rows.numbers(other)
        except DataError:  # its cells, which have been read by now, are not a column of numbers
            return False
        # A row that the fit leaves out may still supply a lag.
        used = range(rows.count) if self._fit.design.uses_order else rows.kept
        used = sorted(set(used).difference(logs.missing))
        z, x = logs.values.take(used).floats(), originals.values.take(used).floats()
        limit = _most_rounding(z)
        return all(_is_log(z_i, x_i, function, limit) for z_i, x_i in zip(z, x))


# Equality, to the digits that were written.


def _most_rounding(values: Sequence[float]) -> float:
    """A gap that is not small beside the column's own range is never put down to rounding."""
    return MOST_ROUNDING * (max(values) - min(values))


def _single_precision(value: float) -> float:
    """Many files hold seven good digits, both of a column and of what it was made from."""
    return 2 * SEVEN_DIGITS * abs(value)


def _is_log(z: float, x: float, function: str, limit: float) -> bool:
    if x <= 0:
        return False
    gap = abs(z - math.log(x) / LOGS[function]) - _single_precision(max(1, abs(z)))
    return gap <= 0 or gap <= min(
        limit, written_rounding(z) + math.log(x / (x - written_rounding(x)))
    )


def _is_product(z: float, a: float, b: float, limit: float) -> bool:
    gap = abs(z - a * b) - _single_precision(z)
    if gap <= 0 or gap > limit:
        return gap <= 0
    # A factor that is a whole number, such as a dummy or an age, is taken as exact.
    off_a, off_b = (0 if x.is_integer() else written_rounding(x) for x in (a, b))
    return gap <= written_rounding(z) + abs(a) * off_b + abs(b) * off_a


def _factors_of(column: Column, others: dict[str, Column]) -> Iterator[tuple[str, str]]:
    """The keys of each two of the others, or of one twice, whose product is the column.

    A wide model has many pairs, so two quick trials come first. No factor is 0 where the product
    is not, and the product must be near in the row where the column is largest.
    """
    z = column.numerators
    low, high = z.index(min(z)), z.index(max(z))
    top = high if z[high] >= -z[low] else low
    largest, limit = _at(column, top), _most_rounding([_at(column, low), _at(column, high)])
    not_zero = list(islice(compress(range(len(z)), z), _A_FEW_ROWS))
    at_top = {
        key: _at(x, top)
        for key, x in others.items()
        if all(map(x.numerators.__getitem__, not_zero))
    }
    margin = limit + _single_precision(largest)
    for (first, a_top), (second, b_top) in combinations_with_replacement(at_top.items(), 2):
        if abs(largest - a_top * b_top) <= margin:
            a, b = others[first], others[second]
            if all(_is_product(_at(column, i), _at(a, i), _at(b, i), limit) for i in range(len(z))):
                yield first, second


def _at(column: Column, row: int) -> float:
    return column.numerators[row] / column.denominator


def _product_of(first: Node, second: Node) -> Node:
    a, b = (node("()", f"({x.typed})", x) if x.op == "^" else x for x in (first, second))
    if a.key == b.key:
        return node("^", f"{a.typed}^2", a, node("number", "2", value=Fraction(2)))
    return node("*", f"{a.typed}*{b.typed}", a, b)


# The columns of the table that the model does not use.


def _first_row(table: Source, rows: Evaluator, beside: str) -> dict[str, float]:
    """By column of the table, its number in the first row used, if it has one there."""
    position, style = rows.kept[0], rows.frame[beside].style
    cells = {name: column.cells[position] for name, column in rows.frame.items()}
    unused = [name for name in table.names.named() if name not in cells]
    if unused := [name for name in unused if _could_stand_beside(table, name, beside)]:
        for piece in table.select(unused).pieces():
            frame = piece()
            if position < len(frame[unused[0]].cells):
                cells |= {name: column.cells[position] for name, column in frame.items()}
                break
            position -= len(frame[unused[0]].cells)
    numbers = {}
    for name, cell in cells.items():
        with suppress(TypeError, ValueError, OverflowError):  # the cell is no number
            value: Any = value_of(cell.strip(), style) if isinstance(cell, str) else cell
            if math.isfinite(value):
                numbers[name] = float(value)
    return numbers


def _could_stand_beside(table: Source, name: str, used: str) -> bool:
    """False for an entry of a dict that is no column, or has another length. No file is opened."""
    try:
        table.select([used, name])
    except DataError:
        return False
    return True


def _with_columns(rows: Evaluator, table: Source, names: list[str]) -> Evaluator:
    """The same rows, with these columns too. The fit's own do not change."""
    lacking = [name for name in dict.fromkeys(names) if name not in rows.frame]
    if not lacking:
        return rows
    wider = rows.among(rows.kept)
    wider.frame = rows.frame | whole_frame(table.select(lacking))
    wider.read_as_numbers = dict(rows.read_as_numbers)
    wider.read_as_labels = dict(rows.read_as_labels)
    return wider
