"""Which decimal mark a file uses, where commas do not separate its cells.

1,5 and 0.125 settle it; 1,234 and 1.234 do not, as either could be a thousand and more.
"""

from __future__ import annotations

import re
from collections.abc import Iterable
from itertools import islice

from .header import Head

UNSETTLED = "\0"  # as a decimal mark, it lets no cell with a point or comma pass for a number


def decimal_marks(head: Head, blocks: Iterable[str]) -> list[str]:
    """Each column's own mark if its first rows show one, and else the file's."""
    edge = re.escape(head.layout.separator) + r'\n"'
    clear = re.compile(
        rf"(?<![^{edge}]) *[-+−]?(?![1-9]\d{{0,2}}[.,]\d{{3}} *(?![^{edge}]))"
        rf"\d*([.,])\d+(?:[eE][-+]?\d+)? *(?![^{edge}])"
    )
    own = []
    for i in range(len(head.layout.header)):
        marks = clear.findall("\n".join(row[i] for _, row in head.rows if i < len(row)))
        own.append(max(",.", key=marks.count) if marks else "")
    shown = {own[i] for i in head.numeric if own[i]}
    if not shown:
        matches = (clear.search(text) for text in blocks if "," in text or "." in text)
        shown = {match[1] for match in islice(filter(None, matches), 1)}
    usual = shown.pop() if len(shown) == 1 else UNSETTLED
    return [mark or usual for mark in own]
