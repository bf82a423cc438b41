"""From a docstring to Markdown: its prose as prose, its formulas set apart, its examples fenced."""

import html
import re
import textwrap

# Markdown would read these as markup, where a docstring means the sign itself.
SIGNS = re.compile(r"[\\_<>\[\]|&#$]|(?<!\*)\*(?!\*)|^\+", re.MULTILINE)
# A line of prose should not end in the middle of n − k − 1.
OPERATOR = re.compile(r"(?<=\S)\s([−+×÷/])\s")


def markdown(text, links=None):
    """`links` gives the Markdown for each file that the text may name."""
    return "\n\n".join(block(paragraph, links or {}) for paragraph in paragraphs(text))


def paragraphs(text):
    """A blank line begins a paragraph, and so does the number of an item."""
    return [part for part in re.split(r"\n\s*\n|(?<=[.:;])\n(?=\d+\. )", text) if part.strip()]


def block(paragraph, links):
    if paragraph.startswith(">>>"):
        return fence("pycon", paragraph)
    if paragraph.startswith("    "):
        return formula(paragraph)
    # The odd pieces are code, between backticks.
    pieces = re.split(r"(`[^`]+`)", paragraph)
    pieces[::2] = [sentences(piece, links) for piece in pieces[::2]]
    return "".join(pieces)


def sentences(text, links):
    text = OPERATOR.sub("\N{NO-BREAK SPACE}\\1\N{NO-BREAK SPACE}", text)
    pieces = re.split(r"([\w/]+\.(?:py|md))\b", text)
    return "".join(links.get(piece) or SIGNS.sub(r"\\\g<0>", piece) for piece in pieces)


def formula(paragraph):
    """Lines that wide gaps cut into columns become a table, which can wrap on a phone."""
    lines = textwrap.dedent(paragraph).splitlines()
    rows = [[html.escape(cell) for cell in re.split(r" {2,}", line.strip())] for line in lines]
    width = max(map(len, rows))
    if len(rows) == 1 or width == 1:
        spans = ("".join(f"<span>{cell}</span> " for cell in row) for row in rows)
        return '<div class="formula">' + "".join(f"<p>{line}</p>" for line in spans) + "</div>"
    # A short row is one of headings, with nothing above the first column.
    cells = ("<td></td>" * (width - len(row)) + "<td>" + "</td><td>".join(row) for row in rows)
    body = "".join(f"<tr>{row}</td></tr>" for row in cells)
    return f'<div class="formula"><table role="presentation">{body}</table></div>'


def fence(language, code):
    return f"````{language}\n{code}\n````"


def division(inside, tag="div", **attributes):
    """An HTML element around Markdown. `data_first` stands for the attribute data-first."""
    pairs = "".join(
        f' {name.strip("_").replace("_", "-")}="{html.escape(str(value))}"'
        for name, value in attributes.items()
    )
    return f"<{tag}{pairs}>\n\n{inside}\n\n</{tag}>"


def folded(summary, inside):
    """Markdown that opens on a click, with no script. The summary is HTML."""
    return division(f"<summary>{summary}</summary>\n\n{inside}", "details")
