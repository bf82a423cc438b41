"""Mark a reader's answer to an exercise, in exact arithmetic, and name the slip if it is known."""

import math
import re
from collections.abc import Iterable, Mapping
from contextlib import redirect_stdout
from fractions import Fraction
from numbers import Real

from .questions import EXERCISES, Blank
from .running import EXAMPLE, Printout, describe, remember

NUMBER = r"[-+]?(?:\d{1,40}\.?\d{0,40}|\.\d{1,40})"


def load() -> None:
    """Calling this ahead of time starts Python and imports the exercises."""


def verdict(is_right: bool, message: str, details: str = "") -> dict:
    return {"right": is_right, "message": message, "details": details}


def pencil(chapter: str, place: int, typed: list[str]) -> list[dict]:
    """A verdict for each blank of the exercise at this place in the chapter."""
    return list(map(mark_blank, EXERCISES[chapter][place].blanks, typed))


def number(text: str) -> Fraction | None:
    """What a decimal spells, or one decimal over another. Anything else is None."""
    match = re.fullmatch(rf"({NUMBER})(?:\s*/\s*({NUMBER}))?", re.sub(r"[−–-]\s*", "-", text))
    if not match or not Fraction(match[2] or 1):
        return None
    return Fraction(match[1]) / Fraction(match[2] or 1)


def mark_blank(blank: Blank, typed: str) -> dict:
    typed = typed.strip()
    value, answer = number(typed), Fraction(blank.answer)
    if value is None:
        return verdict(False, "Type one number, such as 3, −0.25 or 5/6.")
    if blank.decimals is not None:
        value = round(value, blank.decimals)
    if value == answer:
        return verdict(True, "Right.")

    hints = {Fraction(slip): hint for slip, hint in blank.slips.items()}
    if value in hints:
        return verdict(False, hints[value])
    if value == -answer:
        return verdict(False, "The size is right. Look again at the sign.")
    if blank.decimals is not None:
        if abs(value - answer) < Fraction(10, 10**blank.decimals):
            return verdict(False, f"Close. Round only at the end, to {blank.decimals} decimals.")
    elif is_cut_short(typed, answer):
        return verdict(False, "Close, but rounded. Give it exactly: a fraction will do.")
    near = (hint for slip, hint in hints.items() if is_cut_short(typed, slip))
    return verdict(False, next(near, "Not yet. Try again, or open the worked answer."))


def is_cut_short(typed: str, value: Fraction) -> bool:
    """Whether this is the value to two or more decimals, as 0.83 is 5/6."""
    decimals = re.fullmatch(r"[^/]*\.(\d{2,})", typed)
    return bool(decimals) and abs(number(typed) - value) < Fraction(1, 10 ** len(decimals[1]))


def code(chapter: str, place: int, source: str) -> dict:
    """Make the exercise's calls on the reader's function, and on the worked answer's."""
    exercise = EXERCISES[chapter][place]

    def results_of(source: str) -> list[object]:
        names = {}
        exec(exercise.source("..."), names)  # the calls need these imports, whatever is deleted
        remember(EXAMPLE, source)
        exec(compile(source, EXAMPLE, "exec"), names)
        return [eval(call, names) for call in exercise.calls]

    printed = Printout()
    try:
        with redirect_stdout(printed):
            found = results_of(source)
    except (Exception, SystemExit) as error:
        return verdict(False, "Your code has an error.", printed.getvalue() + describe(error))

    if all(result is None or result is ... for result in found):
        hint = "Your function returns nothing yet. Put the result after return."
        return verdict(False, hint, printed.getvalue())

    wanted = results_of(exercise.source(exercise.body))
    lines = printed.getvalue().splitlines()
    for call, mine, right in zip(exercise.calls, found, wanted):
        if same(mine, right):
            lines += [f"✓ {call}", f"  gives {shown(mine)}"]
        else:
            lines += [f"✗ {call}", f"  gives {shown(mine)}", f"  and should give {shown(right)}"]
    details = "\n".join(lines)

    if same(found, wanted):
        return verdict(True, f"Right, in all {len(wanted)} cases.", details)
    for body, hint in exercise.slips.items():
        if same(found, results_of(exercise.source(body)), but_for_rounding=True):
            return verdict(False, hint, details)
    if same(found, wanted, but_for_rounding=True):
        hint = "Close, but rounded. Python's / makes a float of two integers: use ratio."
    else:
        hint = "Not yet. Work one of these cases by hand, and compare."
    return verdict(False, hint, details)


def is_a_sequence(value: object) -> bool:
    """A list, a tuple, a Matrix or a Column: the reader may return whichever is at hand."""
    has_items = isinstance(value, Iterable) and hasattr(value, "__len__")
    return has_items and not isinstance(value, str | Mapping | set)


def same(mine: object, right: object, but_for_rounding: bool = False) -> bool:
    """Equal exactly, or to ten digits where the right answer is itself a float."""
    if is_a_sequence(right):
        return (
            is_a_sequence(mine)
            and len(mine) == len(right)
            and all(same(*pair, but_for_rounding) for pair in zip(mine, right))
        )
    if not isinstance(mine, Real):
        return False
    if but_for_rounding or isinstance(right, float):
        return abs(mine) < 1e300 and math.isclose(mine, right, rel_tol=1e-10)
    return mine == right


def shown(value: object) -> str:
    """With fractions as 5/6, at any depth."""
    if hasattr(value, "_asdict"):
        return ", ".join(f"{name}={shown(part)}" for name, part in value._asdict().items())
    if is_a_sequence(value):
        return f"[{', '.join(map(shown, value))}]"
    return str(value) if isinstance(value, Fraction) else repr(value)
