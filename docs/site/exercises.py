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
    """A formula or a vector inside a sentence is kept on one line."""
    lines = text.strip().splitlines()
    spaces = r" (?=[=−+×] )|(?<= [=−+×]) | (?=[−\d][\d, −c]*\))"
    glued = (line if line.startswith(" ") else re.sub(spaces, "\xa0", line) for line in lines)
    return re.sub("⟦(.+?)⟧", matrix, prose.markdown("\n".join(glued)))


def matrix(match: re.Match[str]) -> str:
    rows = [row.split() for row in match[1].split(";")]
    entries = " ".join(f"<span>{entry}</span>" for row in rows for entry in row)
    return (
        f'<span class="matrix" role="img" aria-label="the matrix with the rows {match[1]}" '
        f'style="--columns: {len(rows[0])}">{entries}</span>'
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
    tried = f"Complete the function. It is tried on calls such as `{exercise.calls[0]}`."
    return f"{tried}\n\n```python\n{start}```", f"{worked}\n\n```python\n{solution}```"
