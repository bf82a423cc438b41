"""Columns that were made from others before pyreg saw them, such as expersq, y81nrinc and lwage.

Nobody can raise exper and hold expersq fixed. So a model is read as if each such column had been
written out in its formula. The values decide this, and never the names.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import combinations, islice, product
from operator import itemgetter
from typing import Any

from ..errors import DataError, quote
from ..fits.fit import Fit
from ..formula.design import columns_in, variable
from ..formula.evaluation import Evaluator
from ..formula.expression import Node, node
from ..numeric.column import Column
from ..numeric.tolerances import MOST_ROUNDING
from ..output.numbers import number
from ..tables.cells import value_of
from ..tables.column import Style
from ..tables.source import Source, whole_frame
from .relations import Product, Target, is_log
from .variables import LOGS, sources
from .wording import joined

_MOST_RECIPES = 4  # that are compared for one column, since each takes a pass over the rows
_MOST_VARIABLES_TO_PAIR = 25  # for centred products, since every pair is tried for every column
_LARGEST_LOG = 50  # a column with larger values is not worth a search for their antilogs


class ReadyMade:
    """`recipes` has, by a column's name, the expression that gives it in every row used.

    Powers and products are sought among the model's variables, and logs in the whole table. `rows`
    can evaluate the recipes too. An Accumulator has kept no rows, so nothing is found for its fit.
    """

    def __init__(self, fit: Fit) -> None:
        self._fit = fit
        self.recipes: dict[str, Node] = {}
        self.rows = fit.rows.evaluator if fit.has_rows else None
        if self.rows is None:
            return
        self._on_the_right = self._numeric_columns(self.rows, fit.design.formula.factors)
        with suppress(OverflowError, ZeroDivisionError):  # values too large or small for floats
            self._find_products(self.rows)
            self._find_logs(self.rows)

    def written_out(self, part: Node) -> Node:
        """The expression with each ready-made column replaced by its recipe."""
        if not self.recipes or part.op == "C":
            return part
        if part.op == "name" and part.value in self.recipes:
            return self.written_out(self.recipes[part.value])
        return part._replace(args=tuple(map(self.written_out, part.args)))

    def outside_logs(self) -> list[str]:
        """The regressors that are logs of columns which the model does not use themselves."""
        return [
            name
            for name, recipe in self.recipes.items()
            if recipe.op in LOGS
            and name in self._on_the_right
            and not sources(recipe) <= self._on_the_right.keys()
        ]

    def notes(self) -> Iterator[str]:
        if self.recipes:
            found = joined([f"{name} is {recipe.typed}" for name, recipe in self.recipes.items()])
            subject = "it is" if len(self.recipes) == 1 else "each is"
            yield f"In every row used, {found}, so {subject} read as that."

    def _numeric_columns(self, rows: Evaluator, parts: Sequence[Node]) -> dict[str, Column]:
        """Those that the expressions use as numbers."""
        numeric = [part for part in parts if part.key not in self._fit.levels]
        return {
            name: rows.values(variable(name))
            for part in numeric
            for name in columns_in(part.walk())
            if name in rows.read_as_numbers and not rows.numbers(name).words
        }

    def _find_products(self, rows: Evaluator) -> None:
        factors = self._fit.design.formula.factors
        parts = [*map(variable, self._on_the_right)]
        parts += [factor for factor in factors if factor.key not in self._fit.levels]
        ingredients = {part.key: part for part in parts}
        if len(factors) < 2 and len(ingredients) < 2:
            return
        columns = {key: rows.values(part) for key, part in ingredients.items()}
        # If each of three columns is the product of the other two, the last is the ready-made one.
        for name, column in reversed(self._on_the_right.items()):
            target = Target(column)
            levels = {part.key: part for part in self._levels_in(target.probes)}
            others = {key: rows.values(part) for key, part in levels.items()} | columns
            del others[variable(name).key]
            self._try_products(name, target, others, levels | ingredients)
            if name not in self.recipes:
                self._try_centred_squares(name, target)
            if name not in self.recipes:
                self._try_switches(name, target, others, levels | ingredients)
            if name not in self.recipes:
                self._try_centred_products(name, target)
            if name not in self.recipes:
                self._try_logs_of_one_plus(name, target)

    def _levels_in(self, probes: Sequence[int]) -> Iterator[Node]:
        """A condition such as year == 85, for each category with one level in all these rows."""
        for factor in self._fit.design.formula.factors:
            labels = self._fit.rows.categories.get(factor.key, ())
            found = {labels[row] for row in probes} if labels else set()
            if len(found) == 1:
                category, level = factor.without_C(), found.pop()
                text = node("text", quote(level), value=level)
                yield node("==", f"{category.typed} == {text.typed}", category, text)

    def _try_products(
        self, name: str, target: Target, columns: dict[str, Column], parts: dict[str, Node]
    ) -> bool:
        """Of several recipes, take that from the earliest `parts`, which are the likeliest raw."""
        found = []
        for candidate in islice(target.products(columns), _MOST_RECIPES):
            candidate.keys.sort(key=list(parts).index)
            recipe = _recipe(candidate, parts)
            if name not in sources(self.written_out(recipe)):
                found.append((list(parts).index(candidate.keys[-1]), recipe))
        if found:
            _, recipe = min(found, key=itemgetter(0))
            self.recipes = {name: recipe, **self.recipes}
        return bool(found)

    def _try_centred_squares(self, name: str, target: Target) -> None:
        """Such as (x − 5)²."""
        for other, x in self._on_the_right.items():
            estimate = None if other == name else target.centre_of_square(x)
            if estimate is None:
                continue
            for part, centred in _centred(other, x, estimate):
                if self._try_products(name, target, {part.key: centred}, {part.key: part}):
                    return

    def _try_centred_products(self, name: str, target: Target) -> None:
        """Such as (x − 5)·w or (x − 5)(w − 2)."""
        if len(self._on_the_right) > _MOST_VARIABLES_TO_PAIR:
            return
        others = {other: x for other, x in self._on_the_right.items() if other != name}
        for (first, x), (second, w) in combinations(others.items(), 2):
            estimates = target.centres_of_product(x, w)
            if estimates is None:
                continue
            c, d = estimates
            for pair in product(_centred(first, x, c), _centred(second, w, d)):
                columns = {part.key: centred for part, centred in pair}
                if self._try_products(name, target, columns, {part.key: part for part, _ in pair}):
                    return

    def _try_logs_of_one_plus(self, name: str, target: Target) -> None:
        for other, x in self._on_the_right.items():
            if target.is_log_of_one_plus(x):
                inside = node("+", f"1 + {other}", _number(1), variable(other))
                recipe = node("log", f"log({inside.typed})", inside)
                if name not in sources(self.written_out(recipe)):
                    self.recipes = {name: recipe, **self.recipes}
                    return

    def _try_switches(
        self, name: str, target: Target, columns: dict[str, Column], parts: dict[str, Node]
    ) -> None:
        """A column that is 0 or else a copy of another may be that times a dummy of the table."""
        table = self._fit.table
        copied = next((key for key, x in columns.items() if target.is_zero_or_copy_of(x)), None)
        if table is None or copied is None:
            return
        for other in table.names.named():
            with suppress(DataError):  # the model does not use that column, so it may have faults
                rows, switch = self._with_column(table, other), variable(other)
                pair = {switch.key: rows.values(switch), copied: columns[copied]}
                if self._try_products(name, target, pair, {switch.key: switch} | parts):
                    self.rows = rows
                    return

    def _with_column(self, table: Source, name: str) -> Evaluator:
        """The rows, with one more column of the table. The fit's own are left as they were."""
        rows = self.rows
        assert rows is not None
        if name in rows.frame:
            return rows
        frame = whole_frame(table.select([name]))
        if len(frame[name].cells) != rows.count:
            raise DataError(f"Column {quote(name)} is not as long as those of the fit.")
        wider = rows.among(rows.kept)
        wider.frame = rows.frame | frame
        wider.read_as_numbers = dict(rows.read_as_numbers)
        wider.read_as_labels = dict(rows.read_as_labels)
        return wider

    def _find_logs(self, rows: Evaluator) -> None:
        """One row of the table shows which of its columns are worth reading in full."""
        table = self._fit.table
        columns = self._numeric_columns(rows, [self._fit.design.formula.response])
        suspects = {
            name: column
            for name, column in (columns | self._on_the_right).items()
            if name not in self.recipes
            and column.denominator > 1
            and abs(column.numerators[0]) < _LARGEST_LOG * column.denominator
        }
        if table is None or not suspects:
            return
        row = _numbers_in_row(table, rows, rows.frame[next(iter(suspects))].style)
        for name, column in suspects.items():
            value = column.numerators[0] / column.denominator
            for (function, natural_logs), (other, x) in product(LOGS.items(), row.items()):
                if other != name and is_log(value, x, natural_logs, 2 * MOST_ROUNDING):
                    self._try_log(table, name, function, other)
                if name in self.recipes:
                    break

    def _try_log(self, table: Source, name: str, function: str, other: str) -> None:
        recipe = node(function, f"{function}({other})", variable(other))
        try:
            rows = self._with_column(table, other)
            x, z = rows.numbers(other), rows.numbers(name)
        except DataError:  # the model does not use that column, so its faults are no obstacle
            return
        # Other rows may supply lags, so those count too.
        used = range(rows.count) if self._fit.design.uses_order else rows.kept
        missing = set(z.missing)
        used = [row for row in used if row not in missing]
        if name in sources(self.written_out(recipe)):
            return
        if Target(z.values.take(used)).is_log_of(x.values.take(used), LOGS[function]):
            self.recipes[name], self.rows = recipe, rows


def _recipe(found: Product, parts: dict[str, Node]) -> Node:
    factors = [parts[key] for key in found.keys]
    first, last = (_bracketed(factor) for factor in (factors[0], factors[-1]))
    if first.key == last.key:
        recipe = node("^", f"{first.typed}^{len(factors)}", first, _number(len(factors)))
    else:
        recipe = node("*", f"{first.typed}*{last.typed}", first, last)
    if abs(found.scale) < 1 and _is_whole(1 / found.scale):
        divisor = _number(1 / found.scale)
        return node("/", f"{recipe.typed}/{divisor.typed}", recipe, divisor)
    if found.scale != 1:
        scale = _number(found.scale)
        return node("*", f"{scale.typed}*{recipe.typed}", scale, recipe)
    return recipe


def _centred(name: str, x: Column, estimate: float) -> Iterator[tuple[Node, Column]]:
    """x less each centre that the estimate may stand for: 0, a short number, or the mean."""
    yield variable(name), x
    short = [float(f"{estimate:.{digits}g}") for digits in range(1, 5)]
    for centre in dict.fromkeys([*short, float(x.mean())]):
        size, sign = _number(abs(centre)), "-" if centre > 0 else "+"
        shift = node("neg", f"-{size.typed}", size) if centre > 0 else size
        yield node("+", f"{name} {sign} {number(abs(centre))}", variable(name), shift), x - centre


def _bracketed(part: Node) -> Node:
    return node("()", f"({part.typed})", part) if part.op in ("^", "==", "+") else part


def _is_whole(value: float) -> bool:
    return math.isclose(value, round(value))


def _number(value: float) -> Node:
    text = f"{value:.12g}"
    return node("number", text, value=Fraction(text))


def _numbers_in_row(table: Source, rows: Evaluator, style: Style) -> dict[str, float]:
    """By column of the table, its number in the first row used, if it has one there."""
    position = rows.kept[0]
    cells = {name: column.cells[position] for name, column in rows.frame.items()}
    if others := [name for name in table.names.named() if name not in cells]:
        with suppress(DataError):  # the file may be gone by now
            cells |= _row(table, others, position)
    numbers = {}
    for name, cell in cells.items():
        try:
            value: Any = value_of(cell.strip(), style) if isinstance(cell, str) else cell
            numbers[name] = float(value)
        except (DataError, TypeError, ValueError, OverflowError):
            continue
    return numbers


def _row(table: Source, names: list[str], position: int) -> dict[str, Any]:
    for piece in table.select(names).pieces():
        frame = piece()
        length = len(frame[names[0]].cells)
        if position < length:
            return {name: column.cells[position] for name, column in frame.items()}
        position -= length
    return {}
