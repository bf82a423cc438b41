"""An argument parser that never drops a request, and whose complaints take one line.

After it come the readers of the values of flags: lists of names, and NAME=VALUE pairs.
"""

from __future__ import annotations

import argparse
import re
from collections.abc import Iterable, Sequence
from functools import partial
from itertools import takewhile
from typing import Any, NoReturn

from ..errors import PyregError, quote, require_choice, shorten

# Text in quotes or backticks, or else one character. Signs inside such text are the user's own.
_QUOTED_OR_CHARACTER = re.compile(r"""`[^`]*`|"[^"]*"|(?<!\w)'[^']*'|.""", re.DOTALL)


class Arguments(argparse.Namespace):
    """The parsed arguments. `given` tells a flag that was typed from one left at its default."""

    given: frozenset[str] = frozenset()

    def keywords(self, names: Iterable[str]) -> dict[str, Any]:
        """Those of these arguments that have a value, to pass to a function that has defaults."""
        return {name: vars(self)[name] for name in names if vars(self).get(name) is not None}

    def refuse(self, flags: Iterable[str], reason: str) -> None:
        """Refuse any of these flags, because it would have no effect: "--alpha needs --test"."""
        for flag in flags:
            if flag in self.given:
                raise PyregError(f"{flag} {reason}.")


class Parser(argparse.ArgumentParser):
    """A flag may be given once, unless its action is "append" or "extend"."""

    def __init__(self, prog: str, description: str = "", epilog: str | None = None) -> None:
        # With its width given, the formatter need not import shutil to ask the terminal.
        formatter = partial(argparse.RawDescriptionHelpFormatter, width=80)
        super().__init__(prog, formatter_class=formatter, allow_abbrev=False)
        self.description, self.epilog = description, epilog

    @property
    def flags(self) -> dict[str, argparse.Action]:
        return {flag: action for action in self._actions for flag in action.option_strings}

    def parse(self, words: Sequence[str], earlier: Arguments) -> Arguments:
        """The arguments that these words add to the earlier ones, which stay as they are."""
        words, given = self._with_negatives_attached(words), set(earlier.given)
        for word in takewhile(lambda word: word != "--", words):
            if not (typed := re.match("--[a-zA-Z][^=]*|-o", word)):
                continue
            require_choice("option", typed[0], self.flags)  # argparse would suggest no other
            action = self.flags[typed[0]]
            flag = action.option_strings[-1]
            if flag in given and not isinstance(action, argparse._AppendAction):
                raise PyregError(f"{flag} is given twice. Give it once.")
            given.add(flag)
        args, extra = self.parse_known_args(words, Arguments(**vars(earlier)))
        if extra:  # flags may stand between the other arguments, but that is slower to parse
            args, extra = self.parse_known_intermixed_args(words, Arguments(**vars(earlier)))
        if extra:
            raise PyregError(f"Unexpected {quote(' '.join(extra))}. Put a formula in quotes.")
        args.given = frozenset(given)
        return args

    def _with_negatives_attached(self, words: Sequence[str]) -> list[str]:
        """argparse would take the value in `--estimate -a/b` for a flag, but not after an =."""
        with_values = [flag for flag, action in self.flags.items() if action.nargs != 0]
        joined: list[str] = []
        for word in words:
            is_negative = word.startswith("-") and not word.startswith("--")
            if is_negative and joined and joined[-1] in with_values:
                joined[-1] += f"={word}"
            else:
                joined.append(word)
        return joined

    def error(self, message: str) -> NoReturn:
        cause, opening_quote, value = message.partition(" '")
        raise PyregError(f"{cause}{opening_quote}{shorten(value)}. See {self.prog} --help.")

    def _check_value(self, action: argparse.Action, value: Any) -> None:
        if action.choices is not None:
            name = action.option_strings[-1] if action.option_strings else action.dest
            require_choice(name, value, action.choices)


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
