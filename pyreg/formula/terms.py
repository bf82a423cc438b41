"""R's model notation: from "y ~ a*b" to a response and a list of terms."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from typing import NamedTuple

from ..errors import FormulaError, quote, shorten
from ..tables.names import Names
from .constants import constant, degree
from .expression import COMPARISONS, Node, Parser, node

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


class Formula(NamedTuple):
    text: str
    response: Node
    terms: tuple[Term, ...]  # as typed, with interactions last
    has_intercept: bool

    @property
    def factors(self) -> list[Node]:
        """Each distinct factor of the terms."""
        return list({f.key: f for term in self.terms for f in term.factors}.values())

    def nodes(self) -> Iterator[Node]:
        for part in (self.response, *self.factors):
            yield from part.walk()


class Conditions(NamedTuple):
    """Comparisons that a row must pass to be used."""

    text: str
    parts: tuple[Node, ...]


EVERY_ROW = Conditions("", ())


def parse_conditions(text: str, names: Names) -> Conditions:
    usage = "where= takes comparisons joined by commas, such as \"educ > 0, region == 'north'\"."
    if not isinstance(text, str):
        raise FormulaError(usage)
    parser = Parser(text, names.resolve)
    parts = [parser.expression().bare()]
    while parser.accept(","):
        parts.append(parser.expression().bare())
    if not parser.accept("") or any(part.op not in COMPARISONS for part in parts):
        raise FormulaError(usage)
    for part in parts:
        degree(part)
    return Conditions(text, tuple(parts))


def parse_sides(parser: Parser) -> tuple[Node, Node]:
    """The expressions on the two sides of the ~."""
    if "~" not in parser.text:
        raise FormulaError(
            f'{quote(parser.text)} has no "~". Put it between the response and the model: y ~ x.'
        )
    left = parser.expression()
    parser.expect("~", '"~"')
    right = parser.expression()
    parser.expect("", "an operator such as +")
    if any(part.op == "row" for side in (left, right) for part in side.walk()):
        raise FormulaError("row() belongs in where=. To number the periods, use trend().")
    return left, right


def parse_formula(text: str, names: Names, reserved: Collection[str] = ()) -> Formula:
    """`.` stands for every column but the response's and the `reserved` ones.

    >>> [term.name for term in parse_formula("y ~ a*b + c^2", Names("yabc")).terms]
    ['a', 'b', 'c^2', 'a:b']
    """
    parser = Parser(text, names.resolve)
    response, right = parse_sides(parser)
    used = {part.value for part in response.walk() if part.op == "name"}
    if not used:
        raise FormulaError(f"The left side, {quote(response.typed)}, must use a column.")
    others = [name for name in names.named() if name not in used and name not in reserved]
    expansion = _Expansion(others)
    terms = sorted(expansion.terms(right), key=lambda term: len(term.factors))
    formula = Formula(" ".join(parser.text.split()), response, tuple(terms), expansion.intercept)
    for part in (response, *formula.factors):
        degree(part)
    if any(term.key == {response.key} for term in terms):
        raise FormulaError(f"{quote(response.typed)} is on both sides. Remove it from the right.")
    return formula


def require_few_terms(count: int, advice: str = "Leave some out.") -> None:
    if count > MOST_TERMS:
        raise FormulaError(f"The model would have more than {MOST_TERMS} terms. {advice}")


class _Expansion:
    def __init__(self, other_columns: list[str]) -> None:
        self.other_columns = other_columns
        self.intercept = True

    def terms(self, part: Node, is_outermost: bool = True) -> list[Term]:
        if part.op == "()":
            return self.terms(part.args[0], is_outermost)
        if part.op in ("+", "neg") or (part.op == "number" and is_outermost):
            return self._sum(part.args if part.op == "+" else (part,), is_outermost)
        if part.op in ("*", ":"):
            return self._product(part)
        if part.op == ".":
            require_few_terms(len(self.other_columns))
            return [Term((node("name", name, value=name),)) for name in self.other_columns]
        self._require_factor(part)
        return [Term((part,))]

    def _sum(self, parts: tuple[Node, ...], is_outermost: bool) -> list[Term]:
        terms: dict[frozenset[str], Term] = {}
        for signed in parts:
            is_removed = signed.op == "neg"
            part = signed.args[0] if is_removed else signed
            if part.op == "number":
                if part.value not in (0, 1) or not is_outermost:
                    raise _number_as_term(part)
                self.intercept = bool(part.value) != is_removed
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
                term = Term(tuple({f.key: f for f in a.factors + b.factors}.values()))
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
        if part.op in COMPARISONS:
            raise _needs_protection(part, "is a comparison")
        base = part.args[0] if part.op == "^" else part
        while base.op == "()":
            base = base.args[0]
        if part.op == "^" and base.op in ("+", "*", ":", "."):
            raise _needs_protection(part, "would mean interactions in R")


def _needs_protection(part: Node, reason: str) -> FormulaError:
    return FormulaError(
        f"{quote(part.typed)} {reason}. For arithmetic, write {shorten(f'I({part.typed})')}."
    )


def _number_as_term(part: Node) -> FormulaError:
    return FormulaError(
        f'The number {shorten(part.typed)} cannot be a term. "0 +" or "- 1" removes the intercept.'
    )
