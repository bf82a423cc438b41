"""A read-only mapping from the names of coefficients to their values."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import TypeVar

from ..errors import PyregError, quote, suggestion

Value = TypeVar("Value")


class UnknownTerm(PyregError, KeyError):
    """The fit has no coefficient of this name."""

    __str__ = PyregError.__str__


class ByTerm(Mapping[str, Value]):
    """Looking a term up forgives other spellings of it: `I(x ** 2)` finds `x^2`."""

    def __init__(self, names: Iterable[str], values: Iterable[Value]) -> None:
        self._values = dict(zip(names, values))

    def __getitem__(self, name: str) -> Value:
        if name in self._values:
            return self._values[name]
        return self._values[find_term(name, self._values)]

    def __iter__(self) -> Iterator[str]:
        return iter(self._values)

    def __len__(self) -> int:
        return len(self._values)

    def __repr__(self) -> str:
        return repr(self._values)


def find_term(wanted: object, names: Iterable[str]) -> str:
    """The one name that `wanted` is a spelling of."""
    names = list(names)
    if wanted in names:
        return str(wanted)
    matches = [name for name in names if _loose(name) == _loose(str(wanted))]
    if len(matches) != 1:
        raise UnknownTerm(f"The model has no term {quote(wanted)}. {suggestion(wanted, names)}")
    return matches[0]


def _loose(name: str) -> list[str]:
    text = re.sub(r"[\s`\[\]]", "", name).replace("**", "^")
    text = re.sub(r",(k=)?1\)", ")", text)  # lag(x, 1) is lag(x)
    return sorted(re.sub(r"^I?\((.*)\)$", r"\1", part).casefold() for part in text.split(":"))
