"""Text that was meant as a number, and what to tell the user about it."""

from __future__ import annotations

import re
from collections.abc import Sequence

from ..errors import DataError, quote
from .cells import RawColumn, as_category

_INFINITIES = ("inf", "infinity", "∞")
_CURRENCY = r"(?:[A-Z]{0,2}[$€£¥₹₩₽]|USD|EUR|GBP|CHF|kr\.?)"
_AMOUNT = r"[-+−]?[\d.,' \u00a0\u202f]*\d"
_DATE = (
    r"\d{4}[-/]\d\d?[-/]\d\d?([T ].*)?|\d\d?[-/.]\d\d?[-/.]\d{2,4}( \d\d?:.*)?"
    r"|\d\d?[- ][A-Z][a-z]{2,8}[- ]\d{4}|[A-Z][a-z]{2,8} \d\d?, \d{4}"
)
_FLAG = r"( [a-z]{1,2}| ?\([a-zA-Z]\)| ?\[[a-z]\]| ?\*+|[.,]\d+ ?[a-zA-Z])"
# A pattern for each disguise, with its cause and remedy. The first that matches is reported.
_DISGUISES = (
    (
        r"(?i)[-+]?inf(inity)?|[-+]?∞",
        "an infinity, which cannot be fitted. Correct it, or leave the cell empty",
    ),
    (
        r"[-+−]?[1-9]\d{0,2}[.,]\d{3}",
        "whose mark could be a decimal mark or a thousands separator. "
        "Pass decimal={mark} or thousands={mark}",
    ),
    (
        r"[-+−]?\d*,\d+([eE][-+]?\d+)?",
        'which looks like a number with a decimal comma. Pass decimal=","',
    ),
    (
        r"[-+−]?\d*\.\d+([eE][-+]?\d+)?",
        'with a point, where the decimal mark is a comma. Correct it, or pass decimal="."',
    ),
    (
        r"[-+−]?\d{1,3}([.,' \u00a0\u202f]\d{2,3})*[.,' \u00a0\u202f]\d{3}([.,]\d+)?",
        "which looks like a number with thousands separators. Pass thousands={mark}",
    ),
    (_AMOUNT + _FLAG, "a number with a flag or unit after it. Remove the flags"),
    (rf"{_AMOUNT}\s?%", "a number with a percent sign. Remove the % signs"),
    (
        rf"[-+−(]?{_CURRENCY}\s?{_AMOUNT}\)?|{_AMOUNT}\s?{_CURRENCY}",
        "a number with a currency sign. Remove the signs",
    ),
    (rf"\({_AMOUNT}\)", "which looks like an accountant's negative number. Use a minus sign"),
    (
        r"(-?\d+ days?,? \+?)?\d\d?:\d\d:\d\d(\.\d+)?|\d+ days?",
        "a duration or a time of day, not a number. Give it in one unit, such as minutes",
    ),
    (_DATE, "a date, not a number. Use time= and trend(), or take its year() or month()"),
)


def refuse_disguised_numbers(column: RawColumn, rows: Sequence[int], has_numbers: bool) -> None:
    """Refuse words like "1,234" and "$12", which would otherwise become one category each."""
    cells = [str(column.cells[row]) for row in rows]
    for cell in dict.fromkeys(cells):
        word = cell.strip()
        # Most words are plainly labels, and need no pattern to be compiled.
        is_suspect = any(map(str.isdigit, word)) or word.lower().lstrip("+-") in _INFINITIES
        if not is_suspect or len(word) >= 60:
            continue
        for pattern, advice in _DISGUISES:
            if re.fullmatch(pattern, word):
                row = rows[cells.index(cell)]
                mark = next((char for char in " ".join(word.split()) if char in ",.' "), "")
                message = f"{column.cite(row)}, {advice.format(mark=quote(mark))}."
                if not has_numbers:
                    message += f" If the values are labels, write {as_category(column.name)}."
                raise DataError(message)


def is_date(word: str) -> bool:
    return bool(re.fullmatch(_DATE, word))
