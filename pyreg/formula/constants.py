"""What can be known of an expression without data: its value if constant, its powers, its lags."""

from __future__ import annotations

from fractions import Fraction

from ..errors import FormulaError, quote
from ..numeric.column import Column, require_size
from .expression import CONDITIONS, Node, Parser, node

MOST_DEGREE = 100
MOST_LAG = 10_000


def constant(part: Node) -> Fraction | None:
    """The exact value of an expression made of numbers and arithmetic alone."""
    if part.op == "number":
        return Fraction(part.value)
    if part.op not in ("()", "I", "neg", "+", "*", "/", "^"):
        return None
    values = []
    for arg in part.args:
        if (value := constant(arg)) is None:
            return None
        values.append(value)
    first, last = values[0], values[-1]
    if (part.op == "/" and last == 0) or (part.op == "^" and first == 0 and last < 0):
        raise FormulaError(f"{quote(part.typed)} divides by zero.")
    if part.op == "^":
        if last.denominator > 1:  # a root is not exact
            return None
        require_size(Column.constant(first, 1).bits() * abs(last.numerator))
        return first**last.numerator
    if part.op in ("*", "/"):
        require_size(Column.from_fractions(values).bits())
        return first * last if part.op == "*" else first / last
    return -first if part.op == "neg" else sum(values, Fraction(0))


def require_low_degree(part: Node) -> Fraction | int:
    """The total power to which an expression raises the data: 5 for x^2 * z^3.

    One so high that the exact values would be too long to work with is refused.
    """
    if not part.args:
        return 1 if part.op in ("name", "trend") else 0
    degrees = [require_low_degree(arg) for arg in part.args]
    if part.op in ("*", ":"):
        total: Fraction | int = sum(degrees)
    elif part.op == "^" and constant(part) is None:
        exponent = constant(part.args[1]) or Fraction(1)
        total = max(degrees[0], 1) * abs(exponent)
    else:
        total = max(degrees)
    if total > MOST_DEGREE:
        raise FormulaError(
            f"{quote(part.typed)} is a power above the limit of {MOST_DEGREE}. Use a smaller one."
        )
    return total


def lag_length(part: Node) -> int:
    """The k of lag(x, k) or diff(x, k)."""
    if len(part.args) == 1:
        return 1
    if part.args[1].bare().op == ":":
        raise FormulaError(
            f"{quote(part.typed)} has a range, where one variable is needed. Only lag() takes a "
            "range, and only as a term of a linear formula, as in y ~ lag(log(x), 1:4)."
        )
    return _whole_lag(part.args[1], part)


def _whole_lag(length: Node, part: Node) -> int:
    k = constant(length)
    if k is None or k.denominator > 1 or abs(k) > MOST_LAG:
        raise FormulaError(
            f"In {quote(part.typed)}, the lag must be a whole number of at most {MOST_LAG:,}."
        )
    return k.numerator


def each_lag(part: Node) -> list[Node]:
    """What a factor stands for: lag(x, 0:2) for x, lag(x) and lag(x, 2); any other, itself."""
    if part.op != "lag" or len(part.args) == 1 or part.args[1].bare().op != ":":
        return [part]
    start, end = part.args[1].bare().args
    first, last = _whole_lag(start, part), _whole_lag(end, part)
    if first > last and end.typed != "p":  # 1:p is empty when p is 0
        raise FormulaError(f"In {quote(part.typed)}, put the smaller lag first: {last}:{first}.")
    return [_lagged(part.args[0], k) for k in range(first, last + 1)]


def _lagged(x: Node, k: int) -> Node:
    """As it would be had the user typed this one lag."""
    if k == 0:
        is_arithmetic = x.op in ("+", "neg", "*", "/", *CONDITIONS)
        return node("I", f"I({x.typed})", x) if is_arithmetic else x
    if k == 1:
        return node("lag", f"lag({x.typed})", x)
    length = Parser(str(k)).expression()
    return node("lag", f"lag({x.typed}, {k})", x, length)
