"""R's model notation: from "y ~ a*b" to a response and a list of terms."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

from ..errors import FormulaError, quote, shorten
from ..tables.source import Names
from .constants import constant, each_lag, require_low_degree
from .expression import CONDITIONS, FOR_COLUMNS, Node, Parser, node

MOST_TERMS = 500


class Term(NamedTuple):
    """The product of its factors."""

    factors: tuple[Node, ...]

    @property
    def key(self) -> frozenset[str]:
        return frozenset(factor.key for factor in self.factors)

    @property
    def name(self) -> str:
        return ":".join(factor.typed for factor in self.factors)


class _FormulaFields(NamedTuple):
    text: str
    response: Node
    terms: tuple[Term, ...]  # as typed, with interactions last
    has_intercept: bool
    endogenous: tuple[Term, ...] = ()
    instruments: tuple[Term, ...] = ()  # only those that are not regressors


class Formula(_FormulaFields):
    """In y ~ w + [x ~ z], the `terms` are w and x; x is `endogenous`, and z its instrument.

    A fit asks many times for its parts, so they are kept, which a plain NamedTuple cannot do.
    """

    @cached_property
    def factors(self) -> Sequence[Node]:
        """Each distinct factor of the terms."""
        return factors_of(self.terms)

    @cached_property
    def nodes(self) -> Sequence[Node]:
        """Every part of the response, the terms and the instruments."""
        expressions = (self.response, *factors_of(self.terms + self.instruments))
        return [part for expression in expressions for part in expression.walk()]


def factors_of(terms: Iterable[Term]) -> list[Node]:
    return list({factor.key: factor for term in terms for factor in term.factors}.values())


class Conditions(NamedTuple):
    """What where= asks of a row. The row is used if it passes all the `parts`, tried in order."""

    text: str
    parts: tuple[Node, ...]


EVERY_ROW = Conditions("", ())


def parse_conditions(text: str, names: Names) -> Conditions:
    """A comma means "and", and binds more loosely than anything else.

    >>> [part.typed for part in parse_conditions("0 < a < 9, a > b | b > 5", Names("ab")).parts]
    ['0 < a', 'a < 9', 'a > b | b > 5']
    """
    if not isinstance(text, str):
        raise FormulaError(
            "where= takes a condition as text, such as \"educ > 0 and region == 'north'\"."
        )
    parser = Parser(text, names.resolve)
    parts = _requirements(parser.expression())
    while parser.accept(","):
        parts += _requirements(parser.expression())
    parser.expect("", '"and", "or" or a comparison')
    for part in parts:
        require_low_degree(part)
    return Conditions(text, tuple(parts))


def _requirements(condition: Node) -> list[Node]:
    """The parts of "a and b" one by one, so that a printout can count the rows that fail each."""
    condition = condition.bare()
    if condition.op != "and":
        return [condition]
    return [part for arg in condition.args for part in _requirements(arg)]


def parse_sides(parser: Parser) -> tuple[Node, Node]:
    """The expressions on the two sides of the ~."""
    if "~" not in parser.text:
        raise FormulaError(
            f'{quote(parser.text)} has no "~". Put it between the response and the model: y ~ x.'
        )
    if parser.accept("~"):
        raise FormulaError(f'{quote(parser.text)} has no response. Put it before the "~": y ~ x.')
    left = parser.expression()
    parser.expect("~", '"~"')
    right = parser.expression()
    parser.expect("", "an operator such as +")
    for part in (*left.walk(), *right.walk()):
        if part.op in FOR_COLUMNS:
            periods = " To number the periods, use trend()." if part.op == "row" else ""
            raise FormulaError(
                f"{shorten(part.typed)} belongs in where= or in derive. Make the variable with "
                f"derive, and use its name in the formula.{periods}"
            )
    return left, right


def parse_formula(
    text: str,
    names: Names,
    reserved: Collection[str] = (),
    with_instruments: bool = False,
    p: int | None = None,
) -> Formula:
    """`.` stands for every column but the `reserved` ones, the response's and those in [x ~ z].

    That part in square brackets is required `with_instruments`, and refused without.
    `p` is the last lag of any range that is written 1:p.

    >>> [term.name for term in parse_formula("y ~ a*b + c^2", Names("yabc")).terms]
    ['a', 'b', 'c^2', 'a:b']
    """
    parser = Parser(text, names.resolve, with_instruments)
    parser.p = p
    response, right = parse_sides(parser)
    if not _columns_of(response):
        raise FormulaError(f"The left side, {quote(response.typed)}, must use a column.")
    brackets = _square_brackets(response, right) if with_instruments else None
    taken = {*reserved, *_columns_of(response), *(_columns_of(brackets) if brackets else ())}
    expansion = _Expansion([name for name in names.named() if name not in taken])
    terms = _interactions_last(expansion.terms(right))
    formula = Formula(" ".join(parser.text.split()), response, terms, expansion.has_intercept)
    if brackets:
        formula = _with_instruments(formula, right, brackets, expansion)
    for part in (response, *factors_of(terms + formula.instruments)):
        require_low_degree(part)
    if any(term.key == {response.key} for term in terms + formula.instruments):
        raise FormulaError(f"{quote(response.typed)} is on both sides. Remove it from the right.")
    return formula


def _columns_of(expression: Node) -> set[str]:
    return {part.value for part in expression.walk() if part.op == "name"}


def _interactions_last(terms: Iterable[Term]) -> tuple[Term, ...]:
    return tuple(sorted(terms, key=lambda term: len(term.factors)))


def _summands(expression: Node) -> tuple[Node, ...]:
    return expression.args if expression.op == "+" else (expression,)


def _square_brackets(response: Node, right: Node) -> Node:
    """The one [x ~ z] of a formula, which must be added to the other terms."""
    found = [part for side in (response, right) for part in side.walk() if part.op == "[]"]
    if len(found) != 1 or found[0] not in _summands(right):
        raise FormulaError(
            "Put the endogenous terms and their instruments in one pair of square brackets, and "
            "add it to the other terms: y ~ w + [x1 + x2 ~ z1 + z2]."
        )
    return found[0]


def _with_instruments(
    formula: Formula, right: Node, brackets: Node, expansion: _Expansion
) -> Formula:
    """Say which of the formula's terms are endogenous, and what instruments them.

    A term on both sides of the inner ~ is its own instrument, and so exogenous. That makes
    [x*w ~ z*w] mean w + [x + x:w ~ z + z:w].
    """
    left, instruments = (expansion.terms(side, is_outermost=False) for side in brackets.args)
    suspects = {term.key for term in left} - {term.key for term in instruments}
    endogenous = tuple(term for term in formula.terms if term.key in suspects)
    if not endogenous:
        raise FormulaError(
            f"{quote(brackets.typed)} leaves no term endogenous: one that is its own instrument "
            "is an ordinary regressor. Name another instrument, or use ols."
        )
    outside = [part for part in _summands(right) if part.op not in ("[]", "neg", "number")]
    for term in (term for part in outside for term in expansion.terms(part)):
        if term.key in suspects:
            raise FormulaError(
                f"{quote(term.name)} is both inside the square brackets and outside them. "
                "If it is endogenous, keep it inside only."
            )
    regressors = {term.key for term in formula.terms}
    excluded = [term for term in instruments if term.key not in regressors]
    if not excluded:
        raise FormulaError(
            f"Too few instruments: each one in {quote(brackets.typed)} is a regressor too. "
            "An instrument must be left out of the equation itself."
        )
    return formula._replace(endogenous=endogenous, instruments=_interactions_last(excluded))


def require_few_terms(count: int, advice: str = "Leave some out.") -> None:
    if count > MOST_TERMS:
        raise FormulaError(f"The model would have more than {MOST_TERMS} terms. {advice}")


class _Expansion:
    """Multiplies out the right side of a formula, and notes whether it keeps the intercept."""

    def __init__(self, other_columns: list[str]) -> None:
        self.other_columns = other_columns  # what "." stands for
        self.has_intercept = True

    def terms(self, part: Node, is_outermost: bool = True) -> list[Term]:
        """Only in the outermost sum do 0 and 1 speak of the intercept."""
        if part.op == "[]":
            return self.terms(part.args[0], is_outermost=False)
        if part.op == "()":
            return self.terms(part.args[0], is_outermost)
        if part.op in ("+", "neg") or (part.op == "number" and is_outermost):
            return self._sum(_summands(part), is_outermost)
        if part.op in ("*", ":"):
            return self._product(part)
        if part.op == ".":
            require_few_terms(len(self.other_columns))
            return [Term((node("name", name, value=name),)) for name in self.other_columns]
        self._require_factor(part)
        factors = each_lag(part)
        require_few_terms(len(factors))
        return [Term((factor,)) for factor in factors]

    def _sum(self, parts: tuple[Node, ...], is_outermost: bool) -> list[Term]:
        terms: dict[frozenset[str], Term] = {}
        for signed in parts:
            is_removed = signed.op == "neg"
            part = signed.args[0] if is_removed else signed
            if part.op == "number":
                if part.value not in (0, 1) or not is_outermost:
                    raise _number_as_term(part)
                self.has_intercept = part.value == (0 if is_removed else 1)  # "+ 1" or "- 0"
                continue
            for term in self.terms(part, is_outermost and not is_removed):
                if not is_removed:
                    terms.setdefault(term.key, term)
                elif not terms.pop(term.key, None):
                    before = next(reversed(terms.values())).name if terms else ""
                    raise FormulaError(
                        f'"-" removes a term, but {quote(term.name)} is not in the model. '
                        f"To subtract, write {shorten(f'I({before} - {term.name})')}."
                    )
            require_few_terms(len(terms))
        return list(terms.values())

    def _product(self, part: Node) -> list[Term]:
        if any(arg.op == "number" for arg in part.args):
            raise _needs_protection(part, "multiplies by a number")
        left, right = (self.terms(arg, is_outermost=False) for arg in part.args)
        if len(left) == 1 and [t.key for t in left] == [t.key for t in right]:
            raise FormulaError(
                f"{quote(part.typed)} crosses a term with itself, which adds nothing. "
                f"For its square, write {shorten(left[0].name)}^2."
            )
        terms = {term.key: term for term in left + right} if part.op == "*" else {}
        for b in right:
            for a in left:
                term = Term(tuple(factors_of([a, b])))
                terms.setdefault(term.key, term)
            require_few_terms(len(terms), "Each * doubles their number; use + or : instead.")
        return list(terms.values())

    def _require_factor(self, part: Node) -> None:
        if part.op == "text":
            raise FormulaError(
                f"{shorten(part.typed)} is a piece of text. Put a column's name in backticks."
            )
        if constant(part) is not None:
            raise _number_as_term(part)
        if part.op == "/":
            raise _needs_protection(part, "would mean nesting in R")
        if part.op == "or" and "|" in part.typed:
            raise FormulaError(
                'In a formula, "|" means "or" and belongs inside I(). For fixed effects, use '
                "absorb=; for instruments, use iv with y ~ w + [x ~ z]."
            )
        if part.op in CONDITIONS:
            raise _needs_protection(part, "is a condition", "For the dummy of where it holds")
        base = part.args[0] if part.op == "^" else part
        while base.op == "()":
            base = base.args[0]
        if part.op == "^" and base.op in ("+", "*", ":", "."):
            raise _needs_protection(part, "would mean interactions in R")


def _needs_protection(part: Node, reason: str, aim: str = "For arithmetic") -> FormulaError:
    return FormulaError(f"{quote(part.typed)} {reason}. {aim}, write I({shorten(part.typed)}).")


def _number_as_term(part: Node) -> FormulaError:
    return FormulaError(
        f'The number {shorten(part.typed)} cannot be a term. "0 +" or "- 1" removes the intercept.'
    )
