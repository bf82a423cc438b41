"""The values of flags: lists of names, and NAME=VALUE pairs."""

from __future__ import annotations

import re
from collections.abc import Iterable

from ..errors import PyregError, quote

# Text in quotes or backticks, or else one character. Signs inside such text are the user's own.
_QUOTED_OR_CHARACTER = re.compile(r"""`[^`]*`|"[^"]*"|(?<!\w)'[^']*'|.""", re.DOTALL)


def split_outside_quotes(text: str, separator: str) -> list[str]:
    """Split where a regular expression matches, except in quotes, backticks and parentheses.

    >>> split_outside_quotes("a,lag(b, 2),`c,d`", ",")
    ['a', 'lag(b, 2)', '`c,d`']
    """
    pattern = re.compile(separator)
    parts, start, depth = [], 0, 0
    for piece in _QUOTED_OR_CHARACTER.finditer(text):
        if piece[0] == "(":
            depth += 1
        elif piece[0] == ")":
            depth = max(depth - 1, 0)
        elif depth == 0 and piece.start() >= start:
            found = pattern.match(text, piece.start())
            if found:
                parts.append(text[start : found.start()])
                start = found.end()
    return [*parts, text[start:]]


def column_names(text: str) -> list[str]:
    """Names joined by commas. One that has a comma in it goes in backticks, as in a formula."""
    return [name.strip(" `") for name in split_outside_quotes(text, ",")]


def named_values(flag: str, texts: Iterable[str] | None, example: str) -> dict[str, str]:
    """The NAME=VALUE pairs of a flag that was repeated, or whose pairs were joined by commas.

    Only a comma before NAME= starts a new pair, so that a value may have a comma in it.

    >>> named_values("--at", ["educ=16, city=Ames, Iowa", "ratio = a / b"], "educ=16")
    {'educ': '16', 'city': 'Ames, Iowa', 'ratio': 'a / b'}
    """
    values: dict[str, str] = {}
    for text in texts or ():
        for pair in split_outside_quotes(text, r",(?=(\([^()]*\)|`[^`]*`|[^,=(`])+=(?!=))"):
            name, *rest = split_outside_quotes(pair, "=")
            name = name.strip()
            if re.fullmatch("`[^`]*`", name):
                name = name[1:-1]
            if not (name and rest):
                raise PyregError(f"{flag} takes NAME=VALUE, such as {example}, not {quote(pair)}.")
            if name in values:
                raise PyregError(f"{flag} gives {quote(name)} twice. Give each name once.")
            values[name] = "=".join(rest).strip()
    return values
