"""The exercises at the end of a chapter, as Markdown. static/exercises.js adds their buttons."""

import re
from html import escape

from . import prose
from .in_browser.questions import EXERCISES, Blank, Code, Pencil

HOW_TO_ANSWER = (
    "Type each answer as a fraction or a decimal, such as 5/6, 0.25 or −1/3. It is checked "
    "exactly, so round only where you are asked to."
)


def markdown(chapter: str) -> str:
    if chapter not in EXERCISES:
        return ""
    parts = ["## Exercises", HOW_TO_ANSWER]
    for place, exercise in enumerate(EXERCISES[chapter]):
        task, answer = (in_code if isinstance(exercise, Code) else by_pencil)(exercise)
        inside = [as_prose(exercise.question), task, prose.folded("Worked answer", answer)]
        parts += [
            f"### {place + 1}. {exercise.title}",
            prose.division(
                "\n\n".join(inside),
                class_="exercise",
                role="group",
                aria_label=exercise.title,
                data_chapter=chapter,
                data_place=place,
            ),
        ]
    return "\n\n".join(parts) + "\n"


def as_prose(text: str) -> str:
    """A line of prose does not end in the middle of x = 4."""
    lines = text.strip().splitlines()
    kept = (line if line.startswith(" ") else line.replace(" = ", "\xa0=\xa0") for line in lines)
    return re.sub(r"(\S+\s=\s)?⟦(.+?)⟧([,.]?)", matrix, prose.markdown("\n".join(kept)))


def matrix(match: re.Match[str]) -> str:
    """Its entries in a grid, on one line with its name and with any comma after it."""
    name, written, comma = match.groups("")
    rows = [row.split() for row in written.split(";")]
    entries = " ".join(f"<span>{entry}</span>" for row in rows for entry in row)
    return (
        f'<span class="unbroken">{name}<span class="matrix" style="--columns: {len(rows[0])}" '
        f'role="img" aria-label="the matrix with the rows {written}">{entries}</span>{comma}</span>'
    )


def by_pencil(exercise: Pencil) -> tuple[str, str]:
    return "\n".join(map(field, exercise.blanks)), as_prose(exercise.worked)


def field(blank: Blank) -> str:
    label = blank.label + (f", rounded to {blank.decimals} decimals" if blank.decimals else "")
    return (
        f'<div class="blank"><label><span>{escape(label)}</span> '
        '<input autocomplete="off" autocapitalize="off" spellcheck="false"></label>'
        '<p class="mark" aria-live="polite"></p></div>'
    )


def in_code(exercise: Code) -> tuple[str, str]:
    start, solution = exercise.source("return ..."), exercise.source(exercise.body)
    worked = as_prose(exercise.worked)
    tried = f"Complete the function. It is tried on several calls, such as `{exercise.calls[0]}`"
    return f"{tried}\n\n```python\n{start}```", f"{worked}\n\n```python\n{solution}```"
