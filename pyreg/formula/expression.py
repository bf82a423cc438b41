"""Parse arithmetic into a tree. Formulas, hypotheses and nonlinear models all use this grammar.

From the loosest binding to the tightest: comparisons; + and −; * and /; the interaction sign :;
a leading minus; powers, written ^ or **.
"""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import Any, NamedTuple

from ..errors import DataError, FormulaError, quote, suggestion
from ..tables.cells import value_of
from ..tables.column import PLAIN
from ..tables.labels import composed
from ..tables.names import UnknownColumn

MOST_CHARACTERS = 20_000
MOST_DEPTH = 60

MATH_FUNCTIONS = ("log", "log10", "exp", "sqrt", "abs", "sin", "cos", "atan")
DATE_PARTS = ("year", "quarter", "month", "weekday")
LAGS = ("lag", "diff")
NEED_ORDER = (*LAGS, "trend")  # a row's value depends on the other rows
COMPARISONS = ("==", "!=", "<=", ">=", "<", ">")
# For each function: its parameters, and how many of them are required.
_SIGNATURES = {
    **dict.fromkeys((*MATH_FUNCTIONS, *DATE_PARTS, "I", "diff"), (("x",), 1)),
    "C": (("x", "base"), 1),
    "lag": (("x", "k"), 1),
    **dict.fromkeys(("trend", "row"), ((), 0)),
}
_BINDING = {**dict.fromkeys(COMPARISONS, 1), "+": 2, "-": 2, "*": 3, "/": 3, ":": 4, "^": 6}
_SIGN_BINDING = 5
_TOKEN = re.compile(
    r"""(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?(?![\w.]))
      | (?P<name>[^\W\d][\w.]*|`[^`]*`)
      | (?P<text>"[^"]*"|'[^']*')
      | (?P<sign>\*\*|[=!<>]=|[-+*/:^(),=<>.~])
      | (?P<other>\w[\w.]*|\S)""",
    re.VERBOSE,
)


class Node(NamedTuple):
    """One part of an expression.

    `op` is "number", "name" or "text" (each with a `value`), ".", "()", "neg", an operator or a
    function's name. A sum is one "+" node, in which what is subtracted is wrapped in "neg".
    """

    op: str
    args: tuple[Node, ...]
    value: Any
    typed: str  # as the user wrote it, less the backticks
    key: str  # the same for all spellings of one expression
    depth: int

    def walk(self) -> Iterator[Node]:
        yield self
        for arg in self.args:
            yield from arg.walk()

    def bare(self) -> Node:
        """Without enclosing brackets or I()."""
        return self.args[0].bare() if self.op in ("()", "I") else self


def node(op: str, typed: str, *args: Node, value: Any = None) -> Node:
    depth = 1 + max((arg.depth for arg in args), default=0)
    _require_depth(depth)
    if op in ("()", "I"):
        key = args[0].key
    else:
        key = f"{op}({','.join(arg.key for arg in args)})" if value is None else f"{op}:{value!r}"
    return Node(op, args, value, typed, key, depth)


class _Token(NamedTuple):
    kind: str
    text: str
    start: int
    end: int


class Parser:
    """Reads expressions off a text. `resolve` turns a name as typed into the name it stands for."""

    def __init__(self, text: str, resolve: Callable[[str], str] = str) -> None:
        if not isinstance(text, str):
            raise FormulaError(
                f'A formula is text, such as "y ~ x", and comes first; not a {type(text).__name__}.'
            )
        if len(text) > MOST_CHARACTERS:
            raise FormulaError(
                f"A formula may have at most {MOST_CHARACTERS:,} characters. "
                'Use "." to stand for all other columns.'
            )
        self.text, self.resolve = composed(text).replace("−", "-"), resolve
        self.tokens = [
            _Token(str(m.lastgroup), "^" if m[0] == "**" else m[0], m.start(), m.end())
            for m in _TOKEN.finditer(self.text)
        ]
        self.tokens.append(_Token("end", "", len(self.text), len(self.text)))
        self.at = self.nesting = 0

    def accept(self, sign: str) -> bool:
        """Step over this sign if it comes next. The end of the text is the sign ""."""
        found = self.tokens[self.at].text == sign
        self.at += found and bool(sign)
        return found

    def expect(self, sign: str, wanted: str) -> None:
        if not self.accept(sign):
            raise self._unexpected(wanted)

    def expression(self, loosest: int = 1) -> Node:
        self.nesting += 1
        _require_depth(self.nesting)
        first = self.at
        left = self._operand()
        while _BINDING.get(op := self.tokens[self.at].text, 0) >= loosest:
            if op in "+-":
                parts = [left]
                while (sign := self.tokens[self.at].text) in ("+", "-"):
                    self.at += 1
                    part = self.expression(_BINDING["+"] + 1)
                    parts.append(part if sign == "+" else node("neg", f"-{part.typed}", part))
                left = node("+", self._since(first), *parts)
            else:
                self.at += 1
                right = self.expression(_SIGN_BINDING if op == "^" else _BINDING[op] + 1)
                left = node(op, self._since(first), left, right)
        self.nesting -= 1
        return left

    def _operand(self) -> Node:
        first, token = self.at, self.tokens[self.at]
        if token.kind in ("end", "other") or (token.kind == "sign" and token.text not in "(+-."):
            raise self._unexpected("a name or a number")
        self.at += 1
        if token.kind == "number":
            return node("number", token.text, value=_number(token.text))
        if token.kind == "text":
            return node("text", token.text, value=token.text[1:-1])
        if token.kind == "name":
            return self._call(token.text, first) if self.accept("(") else self._name(token.text)
        if token.text == ".":
            return node(".", ".")
        if token.text == "(":
            inside = self.expression()
            self.expect(")", 'a closing ")"')
            return node("()", self._since(first), inside)
        signed = self.expression(_SIGN_BINDING)
        return node("neg", self._since(first), signed) if token.text == "-" else signed

    def _name(self, text: str) -> Node:
        typed = text.strip("`")
        try:
            return node("name", typed, value=self.resolve(typed))
        except UnknownColumn:
            if text == "pi":
                return node("number", text, value=Fraction(math.pi))
            if self.tokens[self.at].kind == "name":
                raise self._unexpected("an operator") from None
            raise

    def _call(self, function: str, first: int) -> Node:
        if function not in _SIGNATURES:
            known = {"ln": "log", "factor": "C", "c": "C", "i": "I"}.get(function)
            advice = f'Write "{known}".' if known else suggestion(function, _SIGNATURES)
            raise FormulaError(f"There is no function {quote(function)}. {advice}")
        parameters, required = _SIGNATURES[function]
        usage = f"{function}({', '.join(parameters)})"
        args: list[Node] = []
        while not self.accept(")"):
            if args:
                self.expect(",", 'a closing ")"')
            if len(args) == len(parameters):
                raise FormulaError(f"Too many arguments for {usage}.")
            if self.tokens[self.at].kind == "name" and self.tokens[self.at + 1].text == "=":
                self.expect(parameters[len(args)], f"an argument of {usage}")
                self.accept("=")
            args.append(self.expression())
        if len(args) < required:
            raise FormulaError(f"Too few arguments for {usage}.")
        return node(function, self._since(first), *args)

    def _since(self, first: int) -> str:
        typed = self.text[self.tokens[first].start : self.tokens[self.at - 1].end]
        return " ".join(typed.replace("`", "").split())

    def _unexpected(self, wanted: str) -> FormulaError:
        token = self.tokens[self.at]
        found = f"{quote(token.text)} at character {token.start + 1}" if token.text else "the end"
        advice = ""
        if token.text == "|":
            advice = " For fixed effects, use absorb=."
        elif token.kind in ("name", "other", "number"):
            advice = " A name with spaces or signs in it goes in backticks: `hourly wage`."
        return FormulaError(f"In {quote(self.text)}, expected {wanted} but found {found}.{advice}")


def _number(text: str) -> Fraction | None:
    try:
        return value_of(text, PLAIN)
    except DataError as cause:
        raise FormulaError(f"The formula has {quote(text)}, but {cause}.") from None


def _require_depth(depth: int) -> None:
    if depth > MOST_DEPTH:
        raise FormulaError(
            f"The formula nests more than {MOST_DEPTH} operations deep. "
            "Compute part of it as a column of the data."
        )
