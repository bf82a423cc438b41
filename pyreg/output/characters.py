"""What a character looks like on a screen: whether it is safe, how wide it is, how to spell it."""

from __future__ import annotations

import re
import unicodedata

ACCENTS = {"\u0302": "hat", "\u0304": "bar", "\u0305": "bar", "\u0303": "tilde"}
RAISED = dict(zip("⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾ⁿⁱᵀᵏʲᵇ", "0123456789+-()niTkjb"))
LOWERED = dict(zip("₀₁₂₃₄₅₆₇₈₉₊₋₍₎ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓᵧ", "0123456789+-()aehijklmnoprstuvxy"))
_SPELLINGS = {
    **dict(zip("−–─━│×·⋅÷′‘’“”•∼✓✗\xa0", "----|***/'''\"\"*~+x ")),
    **dict(zip("⎡⎢⎣⎤⎥⎦┌└┐┘⋮", "[[[]]][[]]:")),
    **{"≠": "!=", "≤": "<=", "≥": ">=", "≈": "~=", "±": "+/-", "→": "->", "←": "<-", "↔": "<->"},
    **{"⇒": "=>", "—": "--", "…": "...", "⋯": "...", "√": "sqrt", "∞": "inf", "½": "1/2"},
    **{"Σ": "sum ", "∑": "sum ", "∂": "d"},
}
_JOINERS = "\u200c\u200d"  # invisible, but part of the spelling in Persian and in emoji


def visible(text: str) -> str:
    r"""With control codes, direction overrides and the like written out as escapes.

    >>> print(visible("red\x1b[31m\n"))
    red\x1b[31m\n
    """
    if text.isprintable():
        return text
    return "".join(char if _is_harmless(char) else repr(char)[1:-1] for char in text)


def html_escape(text: str) -> str:
    """Made safe to stand between tags, in HTML or SVG."""
    from html import escape

    return escape(visible(text), quote=False)


def _is_harmless(char: str) -> bool:
    return char.isprintable() or char in _JOINERS or unicodedata.category(char) == "Zs"


def display_width(text: str) -> int:
    """The columns that a terminal gives it.

    >>> display_width("σ̂²"), display_width("東京")
    (2, 4)
    """
    if text.isascii():
        return len(text)
    return sum(
        2 if unicodedata.east_asian_width(char) in "WF" else 1
        for char in text
        if unicodedata.category(char) not in ("Mn", "Me", "Cf")
    )


def greek_name(char: str) -> str:
    """Of an unaccented Greek letter, with a capital for a capital; otherwise empty."""
    name = re.fullmatch(r"GREEK (SMALL|CAPITAL) LETTER (\w+)", unicodedata.name(char, ""))
    word = name[2].replace("LAMDA", "LAMBDA") if name else ""
    return word.capitalize() if char.isupper() else word.lower()


def pieces(text: str) -> list[str]:
    """Split into runs of superscripts, runs of subscripts, and characters with their accents."""
    return re.findall(f"(?s)[{''.join(RAISED)}]+|[{''.join(LOWERED)}]+|.[\u0300-\u036f]*", text)


def for_encoding(text: str, encoding: str | None) -> str:
    r"""With what the encoding lacks spelt in ASCII or, failing that, escaped.

    >>> print(for_encoding("σ̂² ≠ β₁, (X'X)⁻¹, ŷ, 東", "ascii"))
    sigma-hat^2 != beta_1, (X'X)^-1, y-hat, \u6771
    """
    if encoding is None or _fits(text, encoding):
        return text
    spelt = "".join(part if _fits(part, encoding) else _spelt(part) for part in pieces(text))
    return spelt.encode(encoding, "backslashreplace").decode(encoding)


def _fits(text: str, encoding: str) -> bool:
    return text.encode(encoding, "ignore").decode(encoding) == text


def _spelt(piece: str) -> str:
    for sign, script in (("^", RAISED), ("_", LOWERED)):
        if piece[0] in script:
            return sign + "".join(map(script.__getitem__, piece))
    # An accent is a statistician's where it was typed apart, or sits on ŷ or ȳ; not in São Tomé.
    base, *marks = list(unicodedata.normalize("NFD", piece) if piece in "ŷȳŶȲûêēẑ" else piece)
    letter = _SPELLINGS.get(base) or greek_name(base) or base
    return letter + "".join(f"-{ACCENTS[mark]}" if mark in ACCENTS else mark for mark in marks)
