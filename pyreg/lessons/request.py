"""From the changes that a user asks for to the two points that `change` compares.

In a straight line a change needs no start. In x² it needs that of x, and in x:z that of z. So the
terms that move show which starts `at=` must give, and the others may be anywhere.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from typing import Any

from ..errors import DataError, PyregError, listing, quote, shorten, suggestion
from ..exact import rounded
from ..fitting.estimates import find_term
from ..fitting.fit import Fit
from ..fitting.ready_made import ReadyMade
from ..formula.constants import constant
from ..formula.design import columns_in, variable
from ..formula.expression import Node
from ..numeric.tolerances import MOST_ROUNDING
from ..output.numbers import number
from ..tables.cells import PLAIN, value_of
from ..tables.labels import label_of
from .marginal_effects import Variables
from .points import Contrast, Equation, Point
from .units import LOGS, Span, inputs, move_together, sources
from .wording import joined


class Request:
    """`changes` and `at` are as the user gave them, but by the key of each input."""

    def __init__(self, fit: Fit, changes: Mapping[str, Any], at: Mapping[str, Any]) -> None:
        self.equation = equation = Equation(fit, _ready_made_for(fit, changes, at))
        self._labels = equation.label_inputs
        self._inputs = {x.key: x for factor in equation.factors for x in inputs(factor)}
        implied = _named_among(at, equation.ready_made.recipes)
        self.changes = self._by_key(changes)
        self.at = self._by_key({name: at[name] for name in at if name not in implied})
        self._require_free_to_move()
        self._start_from_bases()

        terms = equation.terms_with(self.changes)
        needed = {x.key: x.typed for term in terms for x in self._needed_by_product(term.factors)}
        if lacking := [name for key, name in needed.items() if key not in self.at]:
            example = ", ".join(f"{quote(name)}: ..." for name in lacking[:3])
            raise PyregError(
                f"In this model the change depends on the starting value of {listing(lacking)}. "
                f"Pass at={{{example}}}, or --at on the command line."
            )
        self.stated_start = {key: self._value(key, value) for key, value in self.at.items()}
        # Where any start gives the same answer, 1 will do: it has a log, and a percentage moves it.
        self._start: dict[str, Any] = {
            x.key: Fraction(1) for term in terms for factor in term.factors for x in inputs(factor)
        }
        self._used = list(self._start)
        self._start |= self.stated_start
        self._end: Point = {key: self._changed(key) for key in self.changes}
        for given, name in implied.items():
            self._require_agreement(name, at[given])

    @property
    def is_complete(self) -> bool:
        """Whether every variable of the model has a stated start."""
        return self._inputs.keys() <= self.at.keys()

    def contrast(self) -> Contrast:
        return self.equation.between(self._start, self._end)

    def _by_key(self, given: Mapping[str, Any]) -> dict[str, Any]:
        keys = {part.typed: key for key, part in self._inputs.items()}
        found = {}
        for name, value in given.items():
            try:
                key = keys[find_term(name, keys)]
            except KeyError:
                raise PyregError(
                    f"{quote(name)} is not one of the variables that the terms are made from. "
                    f"Those are: {listing(keys, 12) or 'none'}."
                ) from None
            if key in found:
                raise PyregError(f"{quote(name)} is given twice. Give each variable once.")
            found[key] = value
        return found

    def _require_free_to_move(self) -> None:
        for moved in map(self._inputs.__getitem__, self.changes):
            for key, other in self._inputs.items():
                if key not in self.changes and move_together(moved, other):
                    raise PyregError(
                        f"{shorten(moved.typed)} cannot change while {shorten(other.typed)} stays "
                        "as it is. Give a change for each."
                    )

    def _start_from_bases(self) -> None:
        """A category starts from its base. So does a dummy, if a curve makes that matter."""
        equation = self.equation
        for key in self.changes.keys() - self.at.keys():
            if key in self._labels:
                if (base := equation.bases.get(self._labels[key].key)) is not None:
                    self.at[key] = base
            elif equation.family and not self._is_percent(key):
                step = self._value(key, self.changes[key])
                if abs(step) == 1 and equation.unit(self._inputs[key]).kind == "dummy":
                    self.at[key] = 0 if step == 1 else 1

    # Whose starting values bear on the answer?

    def _needed_by_product(self, factors: Sequence[Node]) -> Iterator[Node]:
        """If just one factor moves, the product moves by its change times the others."""
        moving = [factor for factor in factors if self._moves(factor)]
        for factor in factors:
            yield from self._needed_by(factor) if moving == [factor] else inputs(factor)

    def _needed_by(self, part: Node) -> Iterator[Node]:
        """None for an amount added to a straight line, or for a percentage inside a log."""
        part = part.bare()
        if part.key in self._inputs:
            if part.key in self._labels or self._is_percent(part.key):
                yield part
        elif part.op in ("+", "neg"):
            for arg in part.args:
                yield from self._needed_by(arg)
        elif part.op == "*":
            yield from self._needed_by_product(part.args)
        elif part.op == "/" and constant(part.args[1]) is not None:
            yield from self._needed_by(part.args[0])
        elif not (part.op in LOGS and self._is_percent(part.args[0].key)):
            yield from inputs(part)

    def _moves(self, part: Node) -> bool:
        return any(x.key in self.changes for x in inputs(part))

    # The values.

    def _is_percent(self, key: str) -> bool:
        given = self.changes.get(key)
        return isinstance(given, str) and given.endswith("%") and key not in self._labels

    def _changed(self, key: str) -> Any:
        given, start = self.changes[key], self._start[key]
        if key in self._labels:
            return self._value(key, given)
        if self._is_percent(key):
            return start + start * self._value(key, given[:-1]) / 100
        return start + self._value(key, given)

    def _value(self, key: str, given: Any) -> Any:
        """A level as the fit spells it, or an amount as a Fraction."""
        fit, name = self.equation.fit, self._inputs[key].typed
        if key not in self._labels:
            return _amount(name, given)
        levels = fit.levels.get(self._labels[key].key)
        label = label_of(str(given), merge=fit.design.labels == "merge")
        if levels and str(given) in levels:
            label = str(given)
        if label is None or (levels and label not in levels):
            raise DataError(
                f"{shorten(name)} is a category, and has no level {quote(given)}. "
                f"{suggestion(given, sorted(levels or ()))}"
            )
        return label

    def _require_agreement(self, name: str, given: Any) -> None:
        """A ready-made column's start follows from the others, so it may only repeat them."""
        recipe = self.equation.ready_made.written_out(variable(name))
        if all(x.key in self.at for x in inputs(recipe)):
            expected = self.equation.worked_out(recipe, self.stated_start)[0]
            if math.isclose(_amount(name, given), Fraction(expected), rel_tol=MOST_ROUNDING):
                return
        raise PyregError(
            f"{shorten(name)} is {shorten(recipe.typed)} in every row, so it has no start of its "
            f"own. Leave it out, and give that of {listing(x.typed for x in inputs(recipe))}."
        )

    # The printout.

    def notes(self) -> Iterator[str]:
        equation = self.equation
        yield from equation.ready_made.notes()
        for key, start in self.stated_start.items():
            part = self._inputs[key]
            if key not in self._labels and (values := equation.observed(part)):
                span = Span.of(values)
                if not all(span.holds(rounded(x)) for x in (start, self._end.get(key, start))):
                    yield f"This takes {part.typed} outside the range of the data ({span})."
        if equation.fit.design.absorb and equation.fit.has_rows:
            variables = Variables(equation)
            for part in map(self._inputs.__getitem__, self.changes):
                if part.key in variables.parts and variables.is_absorbed(part):
                    yield (
                        f"{part.typed} never changes within an absorbed group, so this leaves out "
                        "the part of its effect that is among the absorbed ones."
                    )

    def __str__(self) -> str:
        mentioned = self.at if self.equation.family else self._used
        phrases = []
        for key in dict.fromkeys([*self.changes, *mentioned]):
            name = self._inputs[key].typed
            if key in self.at and key in self.changes:
                start, end = _shown(self._start[key]), _shown(self._end[key])
                phrases.append(f"{name} goes from {start} to {end}")
            elif key in self.at:
                phrases.append(f"{name} is {_shown(self._start[key])}")
            elif key in self.changes:
                phrases.append(f"{name} changes by {shorten(self.changes[key])}")
        return joined(phrases)


def _ready_made_for(fit: Fit, changes: Mapping[str, Any], at: Mapping[str, Any]) -> ReadyMade:
    """A ready-made column follows what it is made from, unless the user moves both by name.

    A log such as lsales may go by either name: it is written out only if sales is mentioned.
    """
    ready_made = fit.ready_made
    columns = [name for recipe in ready_made.recipes.values() for name in sources(recipe)]
    ready_made = ready_made.with_logs_kept(list(_named_among([*changes, *at], columns).values()))
    for name in _named_among(changes, ready_made.recipes).values():
        ingredients = columns_in(ready_made.recipes[name].walk())
        if not _named_among(changes, ingredients):
            raise PyregError(
                f"{shorten(name)} is {shorten(ready_made.recipes[name].typed)} in every row, so it "
                f"cannot change alone. Change {listing(ingredients)} instead, and it will follow."
            )
        del ready_made.recipes[name]
    return ready_made


def _named_among(given: Iterable[str], names: Iterable[str]) -> dict[str, str]:
    """Those of the user's words that spell one of these names, each with that name."""
    found, names = {}, list(names)
    for word in given:
        try:
            found[word] = find_term(word, names)
        except KeyError:
            continue
    return found


def _amount(name: str, given: Any) -> Fraction:
    try:
        amount: Any = value_of(given.strip(), PLAIN) if isinstance(given, str) else given
        return Fraction(amount)
    except (ValueError, TypeError, OverflowError):
        raise DataError(f"{shorten(name)} needs a finite number, not {quote(given)}.") from None


def _shown(value: str | Fraction) -> str:
    return shorten(value) if isinstance(value, str) else number(rounded(value))
