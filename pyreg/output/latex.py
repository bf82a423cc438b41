"""Blocks as LaTeX that is pure ASCII, needs no package, and holds no command of the user's."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence

from .characters import display_width, greek_name, pieces, script_of, visible
from .document import Block, Heading, Lines, Paragraph, Table, prepared
from .text import decimal_tails, panels, total_width, with_hanging_indent, wrap

# What an article's page holds, in characters of small type and in lines.
_TABLE_WIDTH, _TABLE_HEIGHT = 72, 32
# A line of typewriter type holds 70 characters at the size \small, and 80 at 8 points.
_SMALL_LINE_WIDTH, _LINE_WIDTH = 70, 80
_LONGEST_UNBROKEN_WORD = 30
_ROOM_UNDER_RULE = r"\rule{0pt}{2.4ex}"


def render_latex(blocks: Iterable[Block]) -> str:
    return "\n\n".join(map(_latex_block, prepared(blocks, visible)))


def _latex_block(block: Block) -> str:
    if isinstance(block, Heading):
        command = "subsection" if block.level == 1 else "subsubsection"
        return rf"\{command}*{{\raggedright {_breakable(block.text)}}}"
    if isinstance(block, Paragraph):
        return _own_paragraph([r"\emergencystretch=4em\noindent " + _breakable(block.text)])
    if isinstance(block, Lines):
        lines = [part for line in block.lines for part in with_hanging_indent(line, _LINE_WIDTH)]
        is_narrow = max(map(display_width, lines)) <= _SMALL_LINE_WIDTH
        size = r"\small" if is_narrow else r"\fontsize{8}{10}\selectfont"
        boxes = (rf"\noindent\mbox{{\strut {typewritten(line)}}}\par" for line in lines)
        return _own_paragraph([rf"{size}\ttfamily\frenchspacing", *boxes])
    if isinstance(block, Table):
        parts = panels(block, _TABLE_WIDTH)
        return "\n\n".join(page for table, widths in parts for page in _tabulars(table, widths))
    return _latex_block(Paragraph(f"[{block.title}: a plot, shown in HTML]"))


def _breakable(text: str, longest: int = _LONGEST_UNBROKEN_WORD) -> str:
    """Escaped, and with places at which TeX may break any word that is longer than this."""
    may_break = r"\hfil\penalty0\hfilneg{}"
    long_word = rf"[^ ]{{{longest + 1},}}"
    parts = []
    for part in re.split(f"({long_word})", text):
        fragments = wrap(part, longest) if re.fullmatch(long_word, part) else [part]
        parts.append(may_break.join(map(latex_escape, fragments)))
    return "".join(parts)


def _own_paragraph(lines: Iterable[str]) -> str:
    """In braces, so that no setting leaks into the rest of the document."""
    return "\n".join(["{", *lines, r"\par\medskip}"])


def _tabulars(table: Table, widths: list[int]) -> Iterator[str]:
    """A tabular cannot break across pages, so a long table becomes several under one header."""
    start = _start_of_tabular(table, widths)
    end = [r"\hline", r"\end{tabular}"] if table.header else [r"\end{tabular}"]
    body: list[str] = []
    height = 0
    for place, (row, tails) in enumerate(zip(table.rows, decimal_tails(table))):
        row_height = max(len(wrap(cell, width)) for cell, width in zip(row, widths))
        if body and height + row_height > _TABLE_HEIGHT:
            yield _own_paragraph([*start, *body, *end])
            body, height = [], 0
        if body and place in table.rules:
            body.append(r"\hline")
        is_under_rule = (body or start)[-1] == r"\hline"
        body.append(_latex_row(map(_latex_cell, row, widths, tails), is_under_rule))
        height += row_height
    yield _own_paragraph([*start, *body, *end])


def _start_of_tabular(table: Table, widths: list[int]) -> list[str]:
    has_room = total_width(widths) + 2 * len(widths) <= _TABLE_WIDTH
    lines = [
        rf"\small\setlength{{\tabcolsep}}{{{0.8 if has_room else 0.5}em}}",
        rf"\noindent\begin{{tabular}}{{@{{}}{table.align}@{{}}}}",
    ]
    if table.header:
        cells = map(_header_cell, table.header, widths, table.align)
        lines += [r"\hline", _latex_row(cells, is_under_rule=True), r"\hline"]
    return lines


def _header_cell(text: str, width: int, side: str) -> str:
    """A long heading is stacked in a little table of its own."""
    lines: Sequence[str] = [latex_escape(line) for line in wrap(text, width)]
    if len(lines) == 1:
        return lines[0]
    rows = r"\\{}".join(lines)
    return rf"\begin{{tabular}}[b]{{@{{}}{side}@{{}}}}{{}}{rows}\end{{tabular}}"


def _latex_cell(text: str, width: int, tail: str) -> str:
    if display_width(text) > width:
        body = _breakable(text, max(2, width - 4))
        box = rf"\parbox[t]{{{0.95 * width / _TABLE_WIDTH:.2f}\linewidth}}"
        return rf"{box}{{\raggedright\hangindent=1em {body}\strut}}"
    cell = latex_escape(text.rstrip(" "))
    if tail and text.endswith(" "):  # the layout found room to line up the decimal points
        cell += rf"\phantom{{{latex_escape(tail)}}}"
    return cell


def _latex_row(cells: Iterable[str], is_under_rule: bool) -> str:
    row = " & ".join(cells) + r" \\"
    if is_under_rule:
        return _ROOM_UNDER_RULE + row
    # The \\ that ends the row above would take a leading [ or * as its own option.
    return "{}" + row if row.lstrip().startswith(("[", "*")) else row


def _commands(characters: str, names: str) -> dict[str, str]:
    return {char: "\\" + name for char, name in zip(characters, names.split(), strict=True)}


def _overlaid(letter: str, mark: str, height: float) -> str:
    """A mark that TeX has no command for, centred on a letter and raised by `height` in ex."""
    raised = rf"\raise{height:g}ex\hbox{{{mark}}}"
    return rf"{{\leavevmode\ooalign{{\hidewidth{raised}\hidewidth\cr {letter}\cr}}}}"


def _in_european_font(latex: str) -> str:
    """Every LaTeX has the encoding T1, with letters that its default fonts lack."""
    return rf"{{\fontencoding{{T1}}\selectfont{latex}}}"


_MATH_SYMBOLS = {
    **_commands("≠≤≥≈≡∼±×·⋅÷", "neq leq geq approx equiv sim pm times cdot cdot div"),
    **_commands("→←↔⇒⇔√✓∞∂", "to gets leftrightarrow Rightarrow iff surd surd infty partial"),
    **_commands("∑∏∈⊥⋮⋯•✗µ∆", "Sigma Pi in perp vdots cdots bullet times mu Delta"),
    **{"−": "-", "<": "<", ">": ">", "|": "|", "│": "|", "′": "'", "½": r"\frac12"},
    **dict(zip("ΑΒΕΖΗΙΚΜΝΟΡΤΧο", "ABEZHIKMNOPTXo")),  # TeX has no names for these Greek letters
    **_commands("ε~", "varepsilon sim"),
}
_MATH_ACCENTS = _commands("\u0302\u0303\u0304\u0305", "hat tilde bar bar")
_NAMED_SIGNS = {
    **_commands("\\^…§£", "textbackslash textasciicircum dots S pounds"),
    **_commands("€¥₩°", "texteuro textyen textwon textdegree"),
}
_SIGNS = {
    **{char: "\\" + char for char in "#$%&_{}"},
    **{char: command + "{}" for char, command in _NAMED_SIGNS.items()},
    **dict(zip("⎡⎢⎣┌└⎤⎥⎦┐┘─’", "[[[[[]]]]]-'")),
    **{"`": r"\`{}", "‘": "{`}", "“": "{``}", "”": "''", "–": "--", "—": "---", "\xa0": "~"},
}
# The Latin letters that Unicode does not take apart into a plain letter and marks.
_NAMED_LETTERS = _commands("ßæÆœŒøØłŁıȷ", "ss ae AE oe OE o O l L i j")
_EUROPEAN_LETTERS = _commands("đĐðÐþÞŋŊ", "dj DJ dh DH th TH ng NG")
_LETTERS = {
    **{char: command + "{}" for char, command in _NAMED_LETTERS.items()},
    **{char: _in_european_font(command) for char, command in _EUROPEAN_LETTERS.items()},
    **{"ħ": _overlaid("h", r"-\,", 0.7), "Ħ": _overlaid("H", "--", 0.55)},
    **{"ŧ": _overlaid("t", "-", 0), "Ŧ": _overlaid("T", "-", 0.2)},
    **{"ĳ": "ij", "Ĳ": "IJ", "ŀ": r"l$\cdot$", "Ŀ": r"L$\cdot$", "ŉ": "'n", "ſ": "s"},
    "ĸ": r"$\kappa$",
}
_ACCENTS_ABOVE = _commands(
    "\u0300\u0301\u0302\u0303\u0304\u0305\u0306\u0307\u0308\u030a\u030b\u030c",
    "` ' ^ ~ = = u . \" r H v",
)
_ACCENTS_BELOW = _commands("\u0323\u0326\u0327\u0331", "d textcommabelow c b")
_OGONEK, _HORN, _HOOK_ABOVE = "\u0328", "\u031b", "\u0309"  # of Polish ą; of Vietnamese ơ and ả
_TYPEWRITER_COLUMN = 0.525  # in em


def latex_escape(text: str) -> str:
    r"""A letter that TeX's own fonts lack is shown by its code.

    >>> print(latex_escape("σ̂² of a_b: -5%, é, 東"))
    $\hat{\sigma}{}^{2}$ of a\_b: $-$5\%, \'{e}, [U+6771]
    """
    start_of_word = r"(?<![^\s(\[=])"
    text = re.sub(start_of_word + r"-(?=[\d.]| )", "−", text)  # a minus sign, not a hyphen
    text = re.sub(start_of_word + r'"(?=\S)', "“", text).replace('"', "”")
    small_power = r"(?<=[\w)])\^([2-9])(?![\w.^])"
    text = re.sub(small_power, lambda power: "⁰¹²³⁴⁵⁶⁷⁸⁹"[int(power[1])], text)
    hyphen = "-{}" if "--" in text else "-"  # TeX would join two into a dash
    text = "".join(hyphen if piece == "-" else _typeset(piece) for piece in pieces(text))
    return re.sub(r"(?<!\\)\$\$", "{}", text)  # symbols side by side share one formula


def typewritten(line: str) -> str:
    """Each character takes one column, so that what was lined up stays so."""
    parts = []
    for piece in pieces(line):
        if piece == " ":
            parts.append("~")
        elif piece in "\\{}_^~#$%&`":
            parts.append(rf"{{\char{ord(piece)}}}")
        elif piece.isascii():
            parts.append(piece)
        elif piece == "√" or "[U+" in _typeset(piece):  # too wide to squeeze into a column
            parts.append(_typeset(piece))
        else:
            width = _TYPEWRITER_COLUMN * display_width(piece)
            font = r"\rmfamily " if _is_not_in_typewriter_font(piece) else ""
            parts.append(rf"\makebox[{width:.3f}em]{{{font}{_typeset(piece)}}}")
    return "".join(parts)


def _is_not_in_typewriter_font(piece: str) -> bool:
    """That font has other signs in the places of ł's stroke, ė's dot, ő's accent and so on."""
    return any(char in "łŁ\u0307\u030b“”–—" for char in unicodedata.normalize("NFD", piece))


def _typeset(piece: str) -> str:
    """A character with its accents, or a run of superscripts or subscripts."""
    if script := script_of(piece):
        sign, plain = script
        return f"${sign}{{{plain}}}$"
    if piece in _SIGNS:
        return _SIGNS[piece]
    if piece in _MATH_SYMBOLS:
        return f"${_MATH_SYMBOLS[piece]}$"
    if piece.isascii():
        return piece
    base, *marks = list(unicodedata.normalize("NFD", piece))
    if base in _MATH_SYMBOLS or re.match("[Α-Ωα-ρσ-ω]", base):
        symbol = _MATH_SYMBOLS.get(base) or "\\" + greek_name(base)
        for mark in marks:
            if mark in _MATH_ACCENTS:
                symbol = f"{_MATH_ACCENTS[mark]}{{{symbol}}}"
        return f"${symbol}$"
    is_latin = base in _LETTERS or (base.isascii() and base.isalpha())
    known_marks = {*_ACCENTS_ABOVE, *_ACCENTS_BELOW, _OGONEK, _HORN, _HOOK_ABOVE}
    if is_latin and len(marks) <= 3 and known_marks.issuperset(marks):
        return _accented(base, marks)
    return "".join(_typeset(char) if char.isascii() else f"[U+{ord(char):04X}]" for char in piece)


def _accented(base: str, marks: Sequence[str]) -> str:
    """TeX puts one accent above a letter. A second, as in Vietnamese ế, is drawn higher up."""
    above = [mark for mark in marks if mark in _ACCENTS_ABOVE or mark == _HOOK_ABOVE]
    letter = _LETTERS.get(base, base)
    if above and base in "ij":
        letter = "\\" + base + " "  # without its dot
    height = 0.6 if base.isupper() else 0.0
    for place, mark in enumerate(above):
        if mark == _HOOK_ABOVE:
            letter = _overlaid(letter, ",", height + 1.45)
        elif place == 0:
            letter = f"{_ACCENTS_ABOVE[mark]}{{{letter}}}"
        else:
            letter = _overlaid(letter, _ACCENTS_ABOVE[mark] + "{}", height)
        height += 0.5
    for mark in marks:
        if mark in _ACCENTS_BELOW:
            letter = f"{_ACCENTS_BELOW[mark]}{{{letter}}}"
        elif mark == _OGONEK:
            letter = _in_european_font(rf"\k{{{letter}}}")
        elif mark == _HORN:
            lift = 1.5 if base.isupper() else 1
            letter += rf"\kern-.12em\raise{lift}ex\hbox{{,}}\kern-.1em{{}}"
    return letter
