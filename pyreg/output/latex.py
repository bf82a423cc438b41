"""Blocks as LaTeX that compiles in a bare article, with no package."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence

from .blocks import Block, Heading, Lines, Paragraph, Table, prepared
from .characters import LOWERED, RAISED, display_width, greek_name, pieces, visible
from .layout import decimal_tails, hanging, panels, span, wrap

# What an article's page holds, in characters of small type and in lines.
_TABLE_WIDTH, _TABLE_HEIGHT, _LINE_WIDTH = 72, 32, 80


def _commands(characters: str, names: str) -> dict[str, str]:
    return {char: "\\" + name for char, name in zip(characters, names.split(), strict=True)}


_MATH = {
    **_commands("≠≤≥≈≡∼±×·⋅÷", "neq leq geq approx equiv sim pm times cdot cdot div"),
    **_commands("→←↔⇒⇔√✓∞∂", "to gets leftrightarrow Rightarrow iff surd surd infty partial"),
    **_commands("∑∏∈⊥⋮⋯•✗µ∆", "Sigma Pi in perp vdots cdots bullet times mu Delta"),
    **{"−": "-", "<": "<", ">": ">", "|": "|", "│": "|", "′": "'", "½": r"\frac12"},
    **dict(zip("ΑΒΕΖΗΙΚΜΝΟΡΤΧο", "ABEZHIKMNOPTXo")),  # TeX has no names for these Greek letters
    **_commands("ε~", "varepsilon sim"),
}
_WORDS = {
    **_commands("\\^…", "textbackslash textasciicircum dots"),
    **_commands("ßæÆœŒøØłŁı§£", "ss ae AE oe OE o O l L i S pounds"),
    **_commands("€¥₩°", "texteuro textyen textwon textdegree"),
}
_TEXT = {
    **{char: "\\" + char for char in "#$%&_{}"},
    **{char: command + "{}" for char, command in _WORDS.items()},
    **dict(zip("⎡⎢⎣┌└⎤⎥⎦┐┘─’", "[[[[[]]]]]-'")),
    **{"`": r"\`{}", "‘": "{`}", "“": "{``}", "”": "''", "–": "--", "—": "---", "\xa0": "~"},
}
_MATH_ACCENTS = _commands("\u0302\u0303\u0304\u0305", "hat tilde bar bar")
_TEXT_ACCENTS = dict(zip(map(chr, (*range(0x300, 0x30D), 0x323, 0x327)), "`'^~==u.\"'rHvdc"))


def render_latex(blocks: Iterable[Block]) -> str:
    return "\n\n".join(map(_latex_block, prepared(blocks, visible)))


def latex_escape(text: str) -> str:
    r"""A letter that TeX's own fonts lack is shown by its code.

    >>> print(latex_escape("σ̂² of a_b: -5%, é, 東"))
    $\hat{\sigma}{}^{2}$ of a\_b: $-$5\%, \'{e}, [U+6771]
    """
    text = re.sub(r"(?<![^\s(\[=])-(?=[\d.]| )", "−", text)
    text = re.sub(r'(?<![^\s(\[=])"(?=\S)', "“", text).replace('"', "”")
    text = re.sub(
        r"(?<=[\w)])\^([2-9])(?![\w.^])", lambda match: "²³⁴⁵⁶⁷⁸⁹"[int(match[1]) - 2], text
    )
    hyphen = "-{}" if "--" in text else "-"  # TeX would join two into a dash
    text = "".join(hyphen if piece == "-" else _piece(piece) for piece in pieces(text))
    return re.sub(r"(?<!\\)\$\$", "{}", text)  # symbols side by side share one formula


def _piece(piece: str) -> str:
    for sign, script in (("^", RAISED), ("_", LOWERED)):
        if piece[0] in script:
            return f"${sign}{{{''.join(map(script.__getitem__, piece))}}}$"
    if piece in _TEXT or (piece.isascii() and piece not in _MATH):
        return _TEXT.get(piece, piece)
    base, *marks = list(piece if piece in _MATH else unicodedata.normalize("NFD", piece))
    is_letter = base.isascii() and base.isalpha()
    if base in _MATH or re.match("[Α-Ωα-ρσ-ω]", base):
        symbol = _MATH.get(base) or "\\" + greek_name(base)
        for mark in filter(_MATH_ACCENTS.__contains__, marks):
            symbol = f"{_MATH_ACCENTS[mark]}{{{symbol}}}"
        return f"${symbol}$"
    if is_letter and all(mark in _TEXT_ACCENTS for mark in marks):
        for mark in marks:
            base = f"\\{_TEXT_ACCENTS[mark]}{{{base}}}"
        return base
    return "".join(_piece(char) if char.isascii() else f"[U+{ord(char):04X}]" for char in piece)


def _latex_block(block: Block) -> str:
    if isinstance(block, Heading):
        command = "sub" * min(block.level, 2) + "section"
        return f"\\{command}*{{\\raggedright {_breakable(block.text, 30)}}}"
    if isinstance(block, Paragraph):
        return _apart([r"\emergencystretch=4em\noindent " + _breakable(block.text, 30)])
    if isinstance(block, Lines):
        lines = [part for line in block.lines for part in hanging(line, _LINE_WIDTH)]
        size = r"\small" if max(map(display_width, lines)) <= 70 else r"\fontsize{8}{10}\selectfont"
        boxes = (rf"\noindent\mbox{{\strut {_typewritten(line)}}}\par" for line in lines)
        return _apart([rf"{size}\ttfamily\frenchspacing", *boxes])
    if isinstance(block, Table):
        return "\n\n".join(part for panel in panels(block, _TABLE_WIDTH) for part in _pages(*panel))
    return _latex_block(Paragraph(f"[{block.title}: a plot, shown in HTML]"))


def _breakable(text: str, longest: int) -> str:
    """Escaped, and with leave to break a word that is longer than this."""
    parts = re.split(rf"([^ ]{{{longest + 1},}})", text)
    return "".join(
        r"\hfil\penalty0\hfilneg{}".join(
            map(latex_escape, wrap(part, longest) if i % 2 else [part])
        )
        for i, part in enumerate(parts)
    )


def _apart(lines: Iterable[str]) -> str:
    return "\n".join(["{", *lines, r"\par\medskip}"])


def _typewritten(line: str) -> str:
    """Each character takes one column, so that what was lined up stays so."""
    parts = []
    for piece in pieces(line):
        if not piece.isascii() and piece != "√" and "[U+" not in _piece(piece):
            parts.append(rf"\makebox[{0.525 * display_width(piece):.3f}em]{{{_piece(piece)}}}")
        elif piece in "\\{}_^~#$%&`":
            parts.append(rf"{{\char{ord(piece)}}}")
        else:
            parts.append("~" if piece == " " else piece if piece.isascii() else _piece(piece))
    return "".join(parts)


def _pages(table: Table, widths: list[int]) -> Iterator[str]:
    """A tabular cannot break, so a long table becomes several, each under the header."""
    alignment = table.alignment
    gap = 0.8 if span(widths) + 2 * len(widths) <= _TABLE_WIDTH else 0.5
    start = [
        rf"\small\setlength{{\tabcolsep}}{{{gap}em}}",
        rf"\noindent\begin{{tabular}}{{@{{}}{alignment}@{{}}}}",
    ]
    if table.header:
        lines = (map(latex_escape, wrap(cell, width)) for cell, width in zip(table.header, widths))
        cells = (_stacked(list(cell), side) for cell, side in zip(lines, alignment))
        start += [r"\hline", _latex_row(cells, r"\rule{0pt}{2.4ex}"), r"\hline"]
    end = [r"\hline"] * bool(table.header) + [r"\end{tabular}"]
    bare = table._replace(rows=[[cell.rstrip(" ") for cell in row] for row in table.rows])
    body: list[str] = []
    height = 0
    for place, (row, tails) in enumerate(zip(table.rows, decimal_tails(bare))):
        size = max(len(wrap(cell, width)) for cell, width in zip(row, widths))
        if body and height + size > _TABLE_HEIGHT:
            yield _apart([*start, *body, *end])
            body, height = [], 0
        if body and place in table.rules:
            body.append(r"\hline")
        is_under_rule = (body or start)[-1] == r"\hline"
        body.append(
            _latex_row(map(_latex_cell, row, widths, tails), r"\rule{0pt}{2.4ex}" * is_under_rule)
        )
        height += size
    yield _apart([*start, *body, *end])


def _stacked(lines: Sequence[str], side: str) -> str:
    if len(lines) == 1:
        return lines[0]
    rows = r"\\{}".join(lines)
    return rf"\begin{{tabular}}[b]{{@{{}}{side}@{{}}}}{{}}{rows}\end{{tabular}}"


def _latex_cell(text: str, width: int, tail: str) -> str:
    if display_width(text) > width:
        body = _breakable(text, max(2, width - 4))
        box = rf"\parbox[t]{{{0.95 * width / _TABLE_WIDTH:.2f}\linewidth}}"
        return rf"{box}{{\raggedright\hangindent=1em {body}\strut}}"
    is_padded = tail and text.endswith(" ")
    return latex_escape(text.rstrip(" ")) + (
        rf"\phantom{{{latex_escape(tail)}}}" if is_padded else ""
    )


def _latex_row(cells: Iterable[str], strut: str) -> str:
    row = strut + " & ".join(cells) + r" \\"
    return "{}" + row if row.lstrip().startswith(("[", "*")) else row  # or \\ would read them
