"""What a character looks like on a screen: whether it is safe, how wide it is, how to spell it."""

from __future__ import annotations

import re
import unicodedata

from ..errors import PyregError, quote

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
_STATISTICAL_LETTERS = "ŷȳŶȲûêēẑ"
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
    return sum(map(_columns_of, text))


def _columns_of(char: str) -> int:
    if unicodedata.category(char) in ("Mn", "Me", "Cf"):  # accents, and invisible controls
        return 0
    return 2 if unicodedata.east_asian_width(char) in ("W", "F") else 1  # wide, or full-width


def greek_name(char: str) -> str:
    """Of an unaccented Greek letter, with a capital for a capital; otherwise empty."""
    name = re.fullmatch(r"GREEK (SMALL|CAPITAL) LETTER (\w+)", unicodedata.name(char, ""))
    word = name[2].replace("LAMDA", "LAMBDA") if name else ""  # Unicode spells it without the b
    return word.capitalize() if char.isupper() else word.lower()


def pieces(text: str) -> list[str]:
    """Split into runs of superscripts, runs of subscripts, and characters with their accents."""
    return re.findall(f"(?s)[{''.join(RAISED)}]+|[{''.join(LOWERED)}]+|.[\u0300-\u036f]*", text)


def script_of(piece: str) -> tuple[str, str] | None:
    """For a run of superscripts or subscripts: ^ or _, and the same run in plain characters."""
    for sign, plain in (("^", RAISED), ("_", LOWERED)):
        if piece[0] in plain:
            return sign, "".join(plain[char] for char in piece)
    return None


def for_encoding(text: str, encoding: str | None) -> str:
    r"""With what the encoding lacks spelt in ASCII or, failing that, escaped.

    >>> print(for_encoding("σ̂² ≠ β₁, (X'X)⁻¹, ŷ, 東", "ascii"))
    sigma-hat^2 != beta_1, (X'X)^-1, y-hat, \u6771
    """
    if encoding is None or _is_encodable(text, encoding):
        return text
    parts = (part if _is_encodable(part, encoding) else _in_ascii(part) for part in pieces(text))
    return "".join(parts).encode(encoding, "backslashreplace").decode(encoding)


def with_references(markup: str, encoding: str | None) -> str:
    """HTML and SVG are read as UTF-8, so in any other encoding only ASCII is safe."""
    if encoding is None or (_is_encodable("é", encoding) and "é".encode(encoding) == "é".encode()):
        return markup
    return markup.encode("ascii", "xmlcharrefreplace").decode()


def _is_encodable(text: str, encoding: str) -> bool:
    try:
        return text.encode(encoding, "ignore").decode(encoding) == text
    except (LookupError, TypeError):
        raise PyregError(f'There is no encoding {quote(encoding)}. Try "utf-8".') from None


def _in_ascii(piece: str) -> str:
    if script := script_of(piece):
        return "".join(script)
    # ŷ is spelt y-hat, but the ã of São Tomé is no symbol and must not become a-tilde.
    if piece in _STATISTICAL_LETTERS:
        piece = unicodedata.normalize("NFD", piece)
    base, *marks = list(piece)
    letter = _SPELLINGS.get(base) or greek_name(base) or base
    return letter + "".join(f"-{ACCENTS[mark]}" if mark in ACCENTS else mark for mark in marks)
