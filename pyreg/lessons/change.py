"""`pyreg.change`: how does the prediction move when several variables change at once?

The user's words give two points, a start and an end. In a straight line a change needs no start.
In x² it needs that of x, and in x:z that of z. So the terms that move show which starts `at=` must
give, and the others may be anywhere.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from typing import Any

from ..errors import (
    DataError,
    PyregError,
    joined,
    listing,
    quote,
    require_level,
    shorten,
    suggestion,
)
from ..exact import rounded
from ..fitting.estimates import find_term
from ..fitting.fit import Fit
from ..fitting.ready_made import LOGS, ReadyMade
from ..formula.constants import constant
from ..formula.design import columns_in, variable
from ..formula.expression import Node
from ..inference import standard_error
from ..matrix import dot
from ..numeric.tolerances import MOST_ROUNDING
from ..output.document import Heading, Paragraph, Table
from ..output.lesson import Lesson
from ..output.numbers import number, percent
from ..tables.cells import PLAIN, value_of
from ..tables.labels import label_of
from .points import Equation, require_coefficients
from .units import Span, Unit, inputs, move_together, shown, sources


def change(
    fit: Fit,
    changes: Mapping[str, Any],
    at: Mapping[str, Any] | None = None,
    level: float = 0.95,
) -> Change:
    """How far the prediction moves when some variables change together.

    A change is an amount, a percentage such as "10%", or a new level. `at` is the starting point.
    """
    require_coefficients(fit, "change")
    require_level(level)
    if not (isinstance(changes, Mapping) and changes and isinstance(at or {}, Mapping)):
        raise PyregError('Give the changes and at= as mappings, such as {"educ": 1, "exper": 2}.')
    return Change(Move(fit, changes, at or {}), level)


class Change(Lesson):
    """`estimate` is the change in what `predict` gives: the left side, a probability or a count.

    The percentages are for a logged response or a count, and the odds ratio is for a logit.
    """

    def __init__(self, move: Move, level: float) -> None:
        equation, fit, unit = move.equation, move.equation.fit, move.equation.outcome
        contrast, b = equation.between(move.start, move.end), fit.inference.b
        a = [Fraction(contrast.get(j, 0)) for j in range(len(b))]
        self.estimate, self.level = rounded(dot(a, b)), level
        self.notes = [*move.notes(), *fit.premises()]
        self.se, self.interval = math.nan, (math.nan, math.nan)
        try:
            variance = fit.inference.variance(a)
        except PyregError as reason:  # a reported fit has the change, but not its variance
            self.notes.append(f"The standard error is left out. {reason}")
        else:
            if any(a) and not variance and not fit.inference.is_exact:
                raise PyregError(
                    f"The covariance, {fit.covariance.description}, is singular and gives no "
                    "variance for this change. Use another covariance."
                )
            self.se = standard_error(variance)
            [self.interval] = fit.inference.intervals([dot(a, b)], [variance], level)
        self.percent: float | None = None
        self.exact_percent: float | None = None
        self.percent_interval: tuple[float, float] | None = None
        self.odds_ratio: float | None = None

        terms = [
            [name, *(number(rounded(value)) for value in (moved, slope, moved * slope))]
            for name, moved, slope in zip(fit.coef, a, b)
            if moved
        ]
        subject, label = fit.response, "Predicted change"
        if equation.is_curved:
            label = unit.index_name.capitalize()
            subject = f"the {equation.mean_is} of {unit.name}"
        total = [label, "", "", number(self.estimate)]
        ratios = self._ratios(unit)  # now, while `estimate` is still the change in the index
        results = []
        if equation.is_curved and fit.design.absorb:  # those effects have no standard errors
            subject = f"the log of {subject}"
        elif equation.is_curved:
            results.append(self._through_the_curve(move, a))
        results += [
            ["Standard error", f"{number(self.se)} ({fit.covariance.description})"],
            [f"{percent(level)} interval", str(Span(*self.interval))],
            *ratios,
        ]
        if math.isnan(self.se):
            results = ratios[:1]
        self._blocks = [
            Heading(f"Predicted change in {subject}"),
            Paragraph(f"When {move}, and the other variables stay as they are:"),
            Table(
                ["Term", "Its change", "Coefficient", "Product"], [*terms, total], "", [len(terms)]
            ),
            *([Table((), results, "ll")] if results else []),
            *map(Paragraph, self.notes),
        ]

    def _ratios(self, unit: Unit) -> list[list[str]]:
        """Set the attributes that undo a change in a logarithm, and give their lines."""
        interval = f"{percent(self.level)} interval"
        if unit.kind == "odds":
            self.odds_ratio = unit.antilog(self.estimate)
            ends = Span(*map(unit.antilog, self.interval))
            return [["Odds ratio", number(self.odds_ratio)], [interval, str(ends)]]
        if unit.kind != "log":
            return []
        self.percent = unit.percent(self.estimate)
        self.exact_percent = unit.exact_percent(self.estimate)
        low, high = map(unit.exact_percent, self.interval)
        self.percent_interval = low, high
        about, exactly = number(self.percent, 4), number(self.exact_percent, 4)
        both = f"{exactly}%" if about == exactly else f"about {about}%, exactly {exactly}%"
        return [
            [f"Change in {unit.name}", both],
            [interval, f"{number(low, 4)}% to {number(high, 4)}%"],
        ]

    def _through_the_curve(self, move: Move, a: list[Fraction]) -> list[str]:
        """Turn the change in the index into one in the mean, which depends on where it starts."""
        equation = move.equation
        before = equation.columns_at(move.stated_start)
        after = [x + moved for x, moved in zip(before, a)]
        start, end = equation.mean_over_rows(before), equation.mean_over_rows(after)
        figures = equation.fit.inference.delta_method(*(end - start), self.level)
        self.estimate, self.se, self.interval = figures.estimate, figures.se, figures.interval
        if equation.inputs.keys() - move.at.keys():  # some variable has no stated start
            self.notes.insert(
                0,
                "The change differs from row to row, so this is its average over the fit's rows. "
                "For one point, give every variable's starting value.",
            )
        ends = Span(rounded(start.value), rounded(end.value))
        return [f"Change in the {equation.mean_is}", f"{number(self.estimate)} (from {ends})"]


class Move:
    """From `start` to `end`. `changes` and `at` are as the user gave them, but by inputs' keys."""

    def __init__(self, fit: Fit, changes: Mapping[str, Any], at: Mapping[str, Any]) -> None:
        self.equation = equation = Equation(fit, _ready_made_for(fit, changes, at))
        self._labels = equation.label_inputs
        self._inputs = equation.inputs
        implied = _named_among(at, equation.ready_made.recipes)
        self.changes = self._by_key(changes)
        self.at = self._by_key({name: at[name] for name in at if name not in implied})
        self._require_free_to_move()
        self._start_from_bases()

        terms = [[*x.amounts, *x.categories] for x in equation.terms_with(self.changes)]
        needed = {x.key: x.typed for factors in terms for x in self._needed_by_product(factors)}
        if lacking := [name for key, name in needed.items() if key not in self.at]:
            example = ", ".join(f"{quote(name)}: ..." for name in lacking[:3])
            raise PyregError(
                f"In this model the change depends on the starting value of {listing(lacking)}. "
                f"Pass at={{{example}}}, or --at on the command line."
            )
        self.stated_start = {key: self._value(key, value) for key, value in self.at.items()}
        # Where any start gives the same answer, 1 will do: it has a log, and a percentage moves it.
        self._used = [x.key for factors in terms for factor in factors for x in inputs(factor)]
        self.start = dict.fromkeys(self._used, Fraction(1)) | self.stated_start
        self.end = {key: self._changed(key) for key in self.changes}
        for given, name in implied.items():
            self._require_agreement(name, at[given])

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
            self.equation.require_no_exposure(self._inputs[key])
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
            elif equation.is_curved and not self._is_percent(key):
                step = self._value(key, self.changes[key])
                if abs(step) == 1 and equation.unit(self._inputs[key]).kind == "dummy":
                    self.at[key] = 0 if step == 1 else 1

    # Whose starting values bear on the answer?

    def _needed_by_product(self, factors: Sequence[Node]) -> Iterator[Node]:
        """If just one factor moves, the product moves by its change times the others."""
        moving = [x for x in factors if any(y.key in self.changes for y in inputs(x))]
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

    # The values.

    def _is_percent(self, key: str) -> bool:
        given = self.changes.get(key)
        return isinstance(given, str) and given.endswith("%") and key not in self._labels

    def _changed(self, key: str) -> Any:
        given, start = self.changes[key], self.start[key]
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
            expected = self.equation.value_at(recipe, self.stated_start)
            if math.isclose(_amount(name, given), expected, rel_tol=MOST_ROUNDING):
                return
        raise PyregError(
            f"{shorten(name)} is {shorten(recipe.typed)} in every row, so it has no value of its "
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
                if not all(span.holds(rounded(x)) for x in (start, self.end.get(key, start))):
                    yield f"This takes {part.typed} outside the range of the data ({span})."
        for part in map(self._inputs.__getitem__, self.changes):
            if equation.is_absorbed(part):
                yield (
                    f"{part.typed} never changes within an absorbed group, so this leaves out "
                    "the part of its effect that is among the absorbed ones."
                )

    def __str__(self) -> str:
        mentioned = self.at if self.equation.is_curved else self._used
        phrases = []
        for key in dict.fromkeys([*self.changes, *mentioned]):
            name = self._inputs[key].typed
            if key in self.at and key in self.changes:
                start, end = shown(self.start[key]), shown(self.end[key])
                phrases.append(f"{name} goes from {start} to {end}")
            elif key in self.at:
                phrases.append(f"{name} is {shown(self.start[key])}")
            elif key in self.changes:
                phrases.append(f"{name} changes by {shorten(self.changes[key])}")
        return joined(phrases)


def _ready_made_for(fit: Fit, changes: Mapping[str, Any], at: Mapping[str, Any]) -> ReadyMade:
    """A ready-made column follows what it is made from, unless the user moves both by name.

    A log such as lsales may go by either name: it is written out only if sales is mentioned.
    """
    columns = [name for recipe in fit.ready_made.recipes.values() for name in sources(recipe)]
    mentioned = _named_among([*changes, *at], columns)
    ready_made = fit.ready_made.with_logs_kept(list(mentioned.values()))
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
        with suppress(KeyError):
            found[word] = find_term(word, names)
    return found


def _amount(name: str, given: Any) -> Fraction:
    try:
        amount: Any = value_of(given.strip(), PLAIN) if isinstance(given, str) else given
        return Fraction(amount)
    except (ValueError, TypeError, OverflowError):
        raise DataError(f"{shorten(name)} needs a finite number, not {quote(given)}.") from None
