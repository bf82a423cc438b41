"""Work out a parsed expression on Arrays or on dual numbers, which bring its derivatives along."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import reduce
from operator import add

from ..exact import Number
from ..formula.expression import Node
from ..methods.derivatives import apply


def evaluate(
    part: Node,
    known: Mapping[str, Number],
    then: Callable[[Node, Number], Number] | None = None,
) -> Number:
    """`known` has the innermost parts' values by their keys. `then` may alter each result."""
    part = part.bare()
    if part.key in known:
        value = known[part.key]
    else:
        args = [evaluate(arg, known, then) for arg in part.args]
        value = reduce(add, args) if part.op == "+" else apply(part.op, *args)
    return then(part, value) if then else value
