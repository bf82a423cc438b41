"""An option or argument that is one variable: a column's name, or an expression such as 1/inc."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Mapping

from ..errors import DataError, FormulaError, quote, suggestion
from ..tables.cells import PLAIN, Style
from ..tables.labels import typed_label
from ..tables.source import Names
from ..tables.totals import is_word_for_total
from .constants import require_low_degree
from .design import Design, variable
from .expression import LOGIC, SUMMARIES, Node, Parser

# A column's input rounding names its source, and keeps that through copies and changes of unit.
# The source of the residuals that `augment` makes has a name that starts with this.
RESIDUALS = "a fit's residual"


def parse_variable(text: str, names: Names) -> Node:
    """A column's own name needs no backticks here, whatever spaces or signs are in it.

    >>> [parse_variable(text, Names(["a/b", "a"])).op for text in ("a/b", "1/a")]
    ['name', '/']
    """
    if not isinstance(text, str) or text in names or _is_mere_words(text):
        return variable(names.resolve(text))
    parser = Parser(text, names.resolve)
    expression = parser.expression()
    parser.expect("", "an operator such as +")
    require_low_degree(expression)
    if expression.op == "name":  # called as the data call it, not as it was typed
        return variable(expression.value)
    return expression


def with_weights(design: Design, weights: str | None, names: Names) -> Design:
    """The design with the weights that the option names: a column, or an expression."""
    if weights is None:
        return design
    expression = parse_variable(weights, names)
    if any(part.op in SUMMARIES for part in expression.walk()):
        raise FormulaError(
            f"In {quote(weights)}, a row's weight depends on the other rows, so a new row would "
            "have none. Make the weights a column with derive."
        )
    text = expression.value if expression.op == "name" else " ".join(weights.split())
    return design._replace(weights=text, weighting=expression)


def _is_mere_words(text: str) -> bool:
    """Then it can only be a misspelt name, and the message should say which one was meant."""
    words = text.lower().split()
    return len(words) > 1 and all(word.isalnum() and word not in LOGIC for word in words)


def declared_style(factor: Node, styles: Mapping[str, Style]) -> Style:
    """What the data declare for g, C(g) or lag(g), such as the order of its levels."""
    factor = factor.bare()
    if factor.op in ("C", "lag"):
        return declared_style(factor.args[0], styles)
    return styles.get(factor.value, PLAIN) if factor.op == "name" else PLAIN


def names_a_date(text: str) -> bool:
    """Whether a condition's text, such as '2020-02', is to be compared with dates as a date."""
    if text.isdigit() or not any(map(str.isdigit, text)):
        return False
    from ..tables.dates import typed_date

    return typed_date(text, "dmy") is not None


def require_known_labels(
    parts: Iterable[Node], labels_of: Callable[[str], Collection[str]], labels: str | None
) -> None:
    """Refuse g == 'nroth' if g has no such label: it would silently hold in no row."""
    for part in parts:
        sides = {side.bare().op: side.bare().value for side in part.args}
        if part.op not in ("==", "!=") or sides.keys() != {"name", "text"}:
            continue
        label, known = typed_label(sides["text"], labels == "merge"), labels_of(sides["name"])
        if label in known or is_word_for_total(label):  # such a row may have been passed over
            continue
        if not label.isdigit() and not names_a_date(sides["text"]):
            raise DataError(
                f"Column {quote(sides['name'])} has no label {quote(label)} to compare with. "
                f"{suggestion(label, list(known)[:500])}"
            )
