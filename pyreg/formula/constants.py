"""What can be known of an expression without data: its value if constant, its powers, its lags."""

from __future__ import annotations

from fractions import Fraction

from ..errors import FormulaError, quote
from ..numeric.column import Column, require_size
from .expression import Node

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
    k = constant(part.args[1]) if len(part.args) > 1 else Fraction(1)
    if k is None or k.denominator > 1 or abs(k) > MOST_LAG:
        raise FormulaError(
            f"In {quote(part.typed)}, the lag must be a whole number of at most {MOST_LAG:,}."
        )
    return k.numerator
