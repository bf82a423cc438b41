"""The page "Your data": from its form to pyreg's report, and to the line that gives the same."""

import ast
import base64
import io
import json
from collections.abc import Sequence
from itertools import zip_longest
from typing import Any

import pyreg
from pyreg.errors import PyregError, counted, quote
from pyreg.output.document import Heading
from pyreg.output.html import render_html
from pyreg.output.svg import dark_style
from pyreg.tables.options import READ_OPTIONS
from pyreg.tables.text_file import Spool

ROWS_SHOWN = 4

# The rest of a report can take far longer than its table, so the page asks for it afterwards.
latest: dict[str, Any] = {}


def preview(name: str, content: str | None, more: str) -> dict:
    """The columns' names and first values. `content` is a file in base64, or None if bundled."""
    try:
        reading = {key: value for key, value in keywords(more).items() if key in READ_OPTIONS}
        table = pyreg.read_csv(opened(name, content), **reading)
    except PyregError as refusal:
        return {"refusal": str(refusal)}
    columns = list(map(cells_of, table.values()))
    rows = max(map(len, columns), default=0)
    return {
        "columns": [{"name": column, "typed": as_typed(column)} for column in table],
        "rows": list(zip_longest(*(cells[:ROWS_SHOWN] for cells in columns), fillvalue="")),
        "size": f"{counted(rows, 'row')}, {counted(len(table), 'column')}",
    }


def fit(
    name: str, content: str | None, estimator: str, formula: str, options: dict, more: str
) -> dict:
    """The estimates. `options` come from the form's fields, and `more` spells any others."""
    try:
        others = keywords(more)
        for key in others:
            if key in (*options, "formula", "data"):
                raise PyregError(f"{key}= is given twice. Take it out of the other options.")
        options = options | others
        fitted = getattr(pyreg, estimator)(formula, opened(name, content), **options)
        title, *estimates = fitted.blocks()
    except PyregError as refusal:
        return {"refusal": str(refusal)}

    arguments = [literal(formula), literal(name)]
    arguments += [f"{key}={literal(value)}" for key, value in options.items()]
    latest.update(fit=fitted, call=f"pyreg.{estimator}({', '.join(arguments)})")
    return {"title": title.text, "sections": sections([Heading("Estimates", 2), *estimates])}


def rest() -> dict:
    """The latest fit's other sections, its whole report as a page, and the line that writes it."""
    report = pyreg.report(latest["fit"])
    return {
        "sections": sections(report.blocks()[1:])[1:],
        "page": report.to_html() + "\n",
        "line": f'import pyreg; pyreg.report({latest["call"]}).save("report.html")',
    }


def opened(name: str, content: str | None) -> str:
    """The bytes under the file's own name, so that messages read as they would on a computer."""
    return name if content is None else Spool.of(name, io.BytesIO(base64.b64decode(content)))


def keywords(text: str) -> dict[str, Any]:
    """Options such as sep=";", skip=2. The values are read as literals, and nothing is run."""
    try:
        call = ast.parse(f"f({text.strip()})", mode="eval").body
        names = [keyword.arg for keyword in call.keywords]
        if call.func.id == "f" and not call.args and len(set(names) - {None}) == len(names):
            return {keyword.arg: ast.literal_eval(keyword.value) for keyword in call.keywords}
    except (SyntaxError, ValueError, TypeError, AttributeError, RecursionError, MemoryError):
        pass
    raise PyregError(
        f"The other options, {quote(text)}, cannot be read. Give each once, with commas between "
        'them and text in quotes, as in sep=";", skip=2.'
    )


def literal(value: object) -> str:
    """As Python spells it, with text in double quotes as in the manual."""
    if isinstance(value, list):
        return f"[{', '.join(map(literal, value))}]"
    return json.dumps(value, ensure_ascii=False) if isinstance(value, str) else repr(value)


def as_typed(name: str) -> str:
    """In a formula, a name with spaces or signs in it goes in backticks."""
    return name if name.isidentifier() else f"`{name}`"


def cells_of(values: Any) -> Sequence[str]:
    """As they were written. A column whose name is repeated is refused only if a fit uses it."""
    try:
        return values.column.cells
    except PyregError:
        return []


def sections(blocks: list) -> list[dict]:
    """The report, cut at its main headings. pyreg escapes all text as it makes the HTML."""
    parts = []
    for block in blocks:
        if isinstance(block, Heading) and block.level == 2:
            parts.append((block.text, []))
        else:
            parts[-1][1].append(block)
    return [
        {"title": title, "html": in_the_site_theme(render_html(part, top_level=2))}
        for title, part in parts
    ]


def in_the_site_theme(html: str) -> str:
    """A plot is dark when the system is. Here the site's own switch overrules the system."""
    system = "@media (prefers-color-scheme:dark)"
    rules = dark_style().removeprefix(f"<style>{system}").removesuffix("</style>")
    themed = f"body[data-theme=dark]{rules}{system}{{body:not([data-theme=light]){rules}}}"
    return html.replace(dark_style(), f"<style>{themed}</style>")
