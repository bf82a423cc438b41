"""Parse arithmetic into a tree. Formulas, hypotheses and nonlinear models all use this grammar.

From the loosest binding to the tightest: or; and; not; comparisons; + and −; * and /; the
interaction sign :; a leading minus; powers, written ^ or **. The signs | and & are other spellings
of "or" and "and", and bind as loosely, so a > 0 & b > 0 needs no brackets.
"""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Iterator
from fractions import Fraction
from itertools import pairwise
from typing import Any, NamedTuple

from ..errors import DataError, FormulaError, quote, suggestion
from ..tables.cells import PLAIN, value_of
from ..tables.labels import composed
from ..tables.source import UnknownColumn

MOST_CHARACTERS = 20_000
MOST_DEPTH = 60

MATH_FUNCTIONS = ("log", "log10", "exp", "sqrt", "abs", "sin", "cos", "atan")
DATE_PARTS = ("year", "quarter", "month", "weekday")
LAGS = ("lag", "diff")
NEED_ORDER = (*LAGS, "trend")  # a row's value depends on the other rows
COMPARISONS = ("==", "!=", "<=", ">=", "<", ">")
LOGIC = ("and", "or", "not")
CONDITIONS = (*COMPARISONS, *LOGIC, "missing")  # their value is true (1) or false (0)
SUMMARIES = ("mean", "sd", "min", "max")  # of many rows
EXTREMES = ("pmin", "pmax")  # of two values in one row, as in R
# These make columns and choose rows. A model's terms do without them, because a prediction or a
# marginal effect needs each term to be a smooth function of the row's own values.
FOR_COLUMNS = ("row", "missing", "ifelse", *SUMMARIES, *EXTREMES)
# For each function: its parameters, and how many of them are required.
_SIGNATURES = {
    **dict.fromkeys((*MATH_FUNCTIONS, *DATE_PARTS, "I", "missing"), (("x",), 1)),
    "C": (("x", "base"), 1),
    **dict.fromkeys(LAGS, (("x", "k"), 1)),
    **dict.fromkeys(("trend", "row"), ((), 0)),
    "ifelse": (("condition", "yes", "no"), 3),
    **dict.fromkeys(SUMMARIES, (("x", "by"), 1)),
    **dict.fromkeys(EXTREMES, (("a", "b"), 2)),
}
_NAMES_ELSEWHERE = {
    **{"ln": "log", "factor": "C", "c": "C", "i": "I", "std": "sd", "stdev": "sd"},
    **dict.fromkeys(("is.na", "isna", "isnull"), "missing"),
    **dict.fromkeys(("if", "if_else", "cond", "where"), "ifelse"),
}
# The higher an operator's number, the tighter it holds its operands. Comparisons have 1 and sums
# have 2, so `expression(loosest=2)` reads arithmetic and stops before a comparison.
_BINDING = {
    **{"or": -1, "and": 0},
    **dict.fromkeys(COMPARISONS, 1),
    **{"+": 2, "-": 2, "*": 3, "/": 3, ":": 4, "^": 6},
}
_LEADING_MINUS_BINDING = 5
_OTHER_SPELLINGS = {"**": "^", "&": "and", "&&": "and", "|": "or", "||": "or"}
_TOKEN = re.compile(
    r"""(?P<period>[0-9]{4}:[0-9]{1,2}(?![\w.]))  # a date such as 1962:01, and not a product
      | (?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?(?![\w.]))
      | (?P<name>[^\W\d][\w.]*|`[^`]*`)
      | (?P<text>"[^"]*"|'[^']*')
      | (?P<sign>\*\*|&&|\|\||[=!<>]=|[-+*/:^(),=<>.~&|!\[\]])
      | (?P<other>\w[\w.]*|\S)""",
    re.VERBOSE,
)


class Node(NamedTuple):
    """One part of an expression.

    `op` is "number", "name" or "text" (each with a `value`), ".", "()", "neg", an operator or a
    function's name. A sum is one "+" node, in which what is subtracted is wrapped in "neg"; a run
    of "and" or of "or" is one node too. "[]" holds endogenous terms and their instruments.
    """

    op: str
    args: tuple[Node, ...]
    value: Any
    typed: str  # as the user wrote it, less the backticks
    key: str  # the same for all spellings of one expression
    depth: int

    def walk(self) -> Iterator[Node]:
        """This part and every part inside it."""
        yield self
        for arg in self.args:
            yield from arg.walk()

    def without_C(self) -> Node:
        """The variable behind a category: g, for g or for C(g)."""
        return self.args[0] if self.op == "C" else self

    def bare(self) -> Node:
        """Without enclosing brackets or I()."""
        return self.args[0].bare() if self.op in ("()", "I") else self


def node(op: str, typed: str, *args: Node, value: Any = None) -> Node:
    depth = 1 + max((arg.depth for arg in args), default=0)
    _require_depth(depth)
    if op in ("()", "I"):
        key = args[0].key
    elif value is None:
        key = f"{op}({','.join(arg.key for arg in args)})"
    else:
        key = f"{op}:{value!r}"
    return Node(op, args, value, typed, key, depth)


class _Token(NamedTuple):
    kind: str
    text: str
    start: int
    end: int


class Parser:
    """Reads expressions off a text. `resolve` turns a name as typed into the name it stands for."""

    def __init__(
        self, text: str, resolve: Callable[[str], str] = str, with_instruments: bool = False
    ) -> None:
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
        self.with_instruments = with_instruments
        self.p: int | None = None  # what p stands for in lag(x, 1:p), while lags are being chosen
        self.tokens = [
            _Token(str(match.lastgroup), match[0], match.start(), match.end())
            for match in _TOKEN.finditer(self.text)
        ]
        self.tokens.append(_Token("end", "", len(self.text), len(self.text)))
        self.shown = list(self.text)  # the characters that go into names
        self.at = 0  # the position of the next token
        self.nesting = 0

    def accept(self, sign: str) -> bool:
        """Step over this sign if it comes next. The end of the text is the sign ""."""
        token = self.tokens[self.at]
        if token.text != sign:
            return False
        if token.kind != "end":
            self.at += 1
        return True

    def expect(self, sign: str, wanted: str) -> None:
        if not self.accept(sign):
            raise self._unexpected(wanted)

    def expression(self, loosest: int = _BINDING["or"]) -> Node:
        """Read on, until an operator that binds more loosely than `loosest`."""
        self.nesting += 1
        _require_depth(self.nesting)
        first = self.at
        left = self._operand()
        while (op := self._next_operator()) and _BINDING[op] >= loosest:
            if op in ("+", "-", "and", "or"):
                left = self._joined("+" if op == "-" else op, left, first)
            elif op in COMPARISONS:
                left = self._comparisons(left, first)
            else:
                self.at += 1
                # An exponent may have a sign, and may be a power itself: 2^-x and x^2^3.
                right = self.expression(_LEADING_MINUS_BINDING if op == "^" else _BINDING[op] + 1)
                left = node(op, self._typed_since(first), left, right)
        self.nesting -= 1
        return left

    def _next_operator(self) -> str | None:
        """A word is an operator only where one is due, so a column may still be called "or"."""
        text = self.tokens[self.at].text.lower()
        op = _OTHER_SPELLINGS.get(text, text)
        return op if op in _BINDING else None

    def _joined(self, op: str, left: Node, first: int) -> Node:
        """A whole sum, or a run of "and" or of "or"."""
        parts = [left]
        while (sign := self._next_operator()) and _BINDING[sign] == _BINDING[op]:
            self.at += 1
            part = self.expression(_BINDING[op] + 1)
            parts.append(node("neg", f"-{part.typed}", part) if sign == "-" else part)
        return node(op, self._typed_since(first), *parts)

    def _comparisons(self, left: Node, first: int) -> Node:
        """One comparison, or a chain of them: 1 < x < 3 means 1 < x and x < 3."""
        sides, signs = [left], []
        while (sign := self._next_operator()) in COMPARISONS:
            self.at += 1
            signs.append(sign)
            sides.append(self.expression(_BINDING[sign] + 1))
        typed = self._typed_since(first)
        if len(signs) == 1:
            return node(signs[0], typed, *sides)
        if any(part.op in CONDITIONS for middle in sides[1:-1] for part in middle.walk()):
            raise FormulaError(
                f'{quote(typed)} has a condition inside a chain. Join single comparisons by "and".'
            )
        links = [
            node(sign, f"{before.typed} {sign} {after.typed}", before, after)
            for sign, (before, after) in zip(signs, pairwise(sides))
        ]
        return node("and", typed, *links)

    def _operand(self) -> Node:
        first, token = self.at, self.tokens[self.at]
        if self._accept_not():
            condition = self.expression(_BINDING["=="])
            return node("not", self._typed_since(first), condition)
        if self.with_instruments and self.accept("["):
            endogenous = self.expression()
            self.expect("~", '"~" and the instruments')
            instruments = self.expression()
            self.expect("]", 'a closing "]"')
            return node("[]", self._typed_since(first), endogenous, instruments)
        if self.accept("("):
            inside = self.expression()
            self.expect(")", 'a closing ")"')
            return node("()", self._typed_since(first), inside)
        if self.accept("-"):
            negated = self.expression(_LEADING_MINUS_BINDING)
            return node("neg", self._typed_since(first), negated)
        if self.accept("+"):
            return self.expression(_LEADING_MINUS_BINDING)
        if self.accept("."):
            return node(".", ".")
        if token.kind not in ("number", "text", "period", "name"):
            raise self._unexpected("a name or a number")
        self.at += 1
        if token.kind == "number":
            return node("number", token.text, value=_number(token.text))
        if token.kind in ("text", "period"):
            text = token.text if token.kind == "period" else token.text[1:-1]
            return node("text", token.text, value=text)
        if token.text == "p" and self._ends_range(first):
            if self.p is None:
                raise FormulaError("Give the last lag as a number, or let choose_lags find p.")
            return node("number", "p", value=Fraction(self.p))
        return self._call(token.text, first) if self.accept("(") else self._name(token.text)

    def _ends_range(self, at: int) -> bool:
        """Whether this token follows a number and a colon, other than in a term such as x^2:p."""
        before = " ".join(token.text for token in self.tokens[max(at - 4, 0) : at])
        return bool(re.search(r"[,=(] (- )?\d+ :$", before))

    def _accept_not(self) -> bool:
        """Step over "not", R's ! or pandas' ~. With nothing to negate, "not" names a column."""
        word = self.tokens[self.at].text
        if word.lower() != "not":
            return self.accept("!") or self.accept("~")
        following = self.tokens[self.at + 1]
        negates = following.kind in ("number", "text", "name") or following.text == "("
        return negates and self.accept(word)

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
            known = _NAMES_ELSEWHERE.get(function)
            advice = f'Write "{known}".' if known else suggestion(function, _SIGNATURES, 40)
            raise FormulaError(f"There is no function {quote(function)}. {advice}")
        parameters, required = _SIGNATURES[function]
        usage = f"{function}({', '.join(parameters)})"
        args: list[Node] = []
        last_is_named = False
        while not self.accept(")"):
            if args:
                end_of_previous = self.tokens[self.at - 1].end
                self.expect(",", 'a closing ")"')
            if len(args) == len(parameters):
                raise FormulaError(f"Too many arguments for {usage}.")
            last_is_named = (
                self.tokens[self.at].kind == "name" and self.tokens[self.at + 1].text == "="
            )
            if last_is_named:
                self.expect(parameters[len(args)], f"an argument of {usage}")
                self.accept("=")
            args.append(self.expression())
        if len(args) < required:
            raise FormulaError(f"Too few arguments for {usage}.")
        if function in ("min", "max") and len(args) == 2 and not last_is_named:
            function = f"p{function}"  # max(a, b) is the greater of the two, unlike max(a, by=b)
        if function in LAGS and len(args) == 2 and args[1].value == 1:
            args.pop()  # lag(x, 1) is lag(x), in its own name and in that of anything around it
            for position in range(end_of_previous, self.tokens[self.at - 1].start):
                self.shown[position] = ""
        return node(function, self._typed_since(first), *args)

    def _typed_since(self, first: int) -> str:
        """The text from this token to the last one read, without backticks or extra spaces."""
        typed = "".join(self.shown[self.tokens[first].start : self.tokens[self.at - 1].end])
        return " ".join(typed.replace("`", "").split())

    def _unexpected(self, wanted: str) -> FormulaError:
        token = self.tokens[self.at]
        found = f"{quote(token.text)} at character {token.start + 1}" if token.text else "the end"
        advice = ""
        if token.text == "[" and self.tokens[self.at - 1].text in ("+", "~"):
            advice = " Square brackets name instruments, which only iv takes: y ~ w + [x ~ z]."
        elif token.text == "=":
            advice = " To compare two values, write ==."
        elif token.kind in ("name", "other", "number") or token.text in ("[", "!"):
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
