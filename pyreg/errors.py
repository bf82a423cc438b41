"""What pyreg raises on bad input, and the checks and phrases that its messages share."""

from __future__ import annotations

from collections.abc import Iterable, Sized
from typing import Any

LONGEST_QUOTE = 80


class PyregError(ValueError):
    """Bad input. The message gives the cause, the place and the remedy."""

    def _render_traceback_(self) -> list[str]:
        """A notebook shows this, in place of a screenful of pyreg's own frames."""
        return [f"{type(self).__name__}: {self}"]


class DataError(PyregError):
    """A file, column or value that cannot be read as it stands."""


class FormulaError(PyregError):
    """A formula or hypothesis that cannot be understood."""


class CollinearityError(PyregError):
    """A regressor that is a combination of the others."""


class SingularMatrixError(CollinearityError):
    """A square matrix that has no inverse."""


class ConvergenceError(PyregError):
    """A nonlinear fit that did not reach a minimum."""


def shorten(value: object) -> str:
    """A user's text made fit for a message: short, on one line and free of control codes."""
    text = str(value)[: LONGEST_QUOTE + 1]
    text = "".join(char if char.isprintable() else repr(char)[1:-1] for char in text)
    return text if len(text) <= LONGEST_QUOTE else text[: LONGEST_QUOTE - 3] + "..."


def quote(value: object) -> str:
    return f'"{shorten(value)}"'


def listing(names: Iterable[object], most: int = 8) -> str:
    """Names as a phrase.

    >>> listing("abc"), listing("abcde", most=2)
    ('a, b and c', 'a, b and 3 more')
    """
    names = list(names)
    words = [shorten(name) for name in names[:most]]
    if len(names) > most:
        words.append(f"{len(names) - most} more")
    return joined(words)


def joined(phrases: Iterable[str]) -> str:
    """As "a, b and c", with no phrase cut short or left out."""
    words = list(phrases)
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def suggestion(word: object, known: Iterable[str], most: int = 12) -> str:
    """A sentence that offers the known name nearest to a misspelt one, or lists the choices.

    A slip keeps a word's first letter and nearly its length, so median is not taken for mean.
    """
    from difflib import get_close_matches

    typed, folded = shorten(word).casefold(), {name.casefold(): name for name in known}
    alike = [n for n in folded if n[:1] == typed[:1] and abs(len(n) - len(typed)) <= 1]
    nearest = get_close_matches(typed, alike, n=1, cutoff=0.65)
    choices = f"The choices are {listing(folded.values(), most)}." if folded else "There are none."
    return f"Did you mean {quote(folded[nearest[0]])}?" if nearest else choices


def require_choice(option: str, value: object, choices: Iterable[str]) -> None:
    choices = list(choices)
    if value not in choices:
        raise PyregError(f"Unknown {option} {quote(value)}. {suggestion(value, choices, 40)}")


def require_same_length(what: str, *sequences: Sized) -> None:
    if len(set(map(len, sequences))) > 1:
        raise PyregError(f"{what} must have the same length, not {listing(map(len, sequences))}.")


def require_same_index(*sequences: object) -> None:
    """pyreg pairs values by position, which is wrong for pandas series in different orders."""
    indexes: list[Any] = [getattr(values, "index", None) for values in sequences]
    indexes = [index for index in indexes if hasattr(index, "equals")]
    if not all(index.equals(indexes[0]) for index in indexes[1:]):
        raise DataError(
            "The series have different indexes, so it is unclear which values belong together. "
            "Put them in one DataFrame to pair them by index, or use .tolist() to pair them in "
            "the order in which they stand."
        )


def require_values(count: int, least: int, what: str) -> None:
    if count < least:
        raise PyregError(f"{what} needs at least {counted(least, 'value')}, and has {count}.")


def require_pairs(x: Sized, y: Sized) -> None:
    """That two variables belong together row by row, and have enough rows to show a spread."""
    require_same_length("The two variables", x, y)
    require_same_index(x, y)
    require_values(len(x), 2, "A measure of spread")


def require_level(level: float) -> None:
    """Refuse a confidence level that is out of range, or looks like an alpha or a percentage."""
    if not isinstance(level, int | float) or not 0 < level < 100 or level == 1:
        raise PyregError(f"The level must be a number like 0.95, not {quote(level)}.")
    if level > 1:
        raise PyregError(f"The level {level:g} looks like a percentage. Use {level / 100:g}.")
    if level < 0.5:
        raise PyregError(
            f"The level {level:g} looks like a significance level (alpha). "
            f"For a {100 * (1 - level):g}% interval, use {1 - level:g}."
        )


def require_alpha(alpha: float) -> None:
    if not isinstance(alpha, int | float) or not 0 < alpha <= 0.5:
        raise PyregError(
            f"alpha is the significance level, above 0 and at most 0.5, not {quote(alpha)}. "
            "For a test at the 5% level, use 0.05."
        )
