"""One quick pass over a file's text, to find where its table ends and what needs a closer look."""

from __future__ import annotations

import re
from collections import deque
from typing import NamedTuple

from .file_blocks import Block, Body, checksum
from .layout import Head
from .notes import first_note, may_be_interrupted, mentions
from .records import Record, ends_in_quote, records
from .totals import SHORT_TABLE, mentions_total

ROWS_AT_AN_END = SHORT_TABLE  # that are looked at for notes and totals


class FirstPass(NamedTuple):
    body: Body
    last_blocks: list[Block]  # that hold anything
    may_be_interrupted: bool
    mentions_total: bool
    has_na: bool
    has_doubtful_mark: bool  # a point or comma in a number, which could be read in two ways


def first_pass(body: Body, head: Head, has_commas: bool) -> FirstPass:
    """Nothing is parsed here: the text of each block is only searched, and its checksum taken."""
    checksums, last_blocks = [], deque[Block]()
    is_interrupted = has_total = has_na = has_mark = False
    for block in body.blocks_as_found():
        checksums.append(checksum(block))
        if not block.lines or _is_blank(block.text, head):
            continue
        is_interrupted = is_interrupted or may_be_interrupted(block.text, head)
        has_total = has_total or mentions_total(block.text)
        has_na = has_na or mentions(block.text, "NA")
        has_mark = has_mark or _has_doubtful_mark(block.text, has_commas)
        last_blocks.append(block)
        enough = block.lines.start - ROWS_AT_AN_END
        while len(last_blocks) > 2 and last_blocks[1].lines.start < enough:
            last_blocks.popleft()
    body = body._replace(checksums=tuple(checksums))
    return FirstPass(body, list(last_blocks), is_interrupted, has_total, has_na, has_mark)


def _has_doubtful_mark(text: str, has_commas: bool) -> bool:
    if has_commas:  # then only a number in quotes is in doubt, such as "1,234"
        return '"' in text and bool(re.search(r'"[-+ ]*\d[\d.]*,\d', text))
    return ("." in text or "," in text) and bool(re.search(r"[.,]\d", text))


def _is_blank(text: str, head: Head) -> bool:
    return not text.strip(head.layout.separator + ' \t\n"')


def without_notes(
    found: FirstPass, head: Head, footer: int | None
) -> tuple[Body, list[Record], list[int]]:
    """The lines of data, the last rows among them, and the lines of notes below them."""
    body, blocks, below = found.body, found.last_blocks, []
    if footer:
        filled = (
            line
            for block in body.blocks_as_found()
            for line, text in zip(block.lines, block.text.split("\n"))
            if not _is_blank(text, head)
        )
        below = list(deque(filled, footer))
        above = body._replace(end=below[0] if below else 0).blocks()
        blocks = list(deque((b for b in above if not _is_blank(b.text, head)), 4))
    tail = _last_rows(blocks, head)
    if footer is None and blocks and not ends_in_quote(blocks[-1].text, head.layout):
        start = first_note(tail, head)
        tail, below = tail[:start], [row.line for row in tail[start:]]
    end = tail[-1].next_line if tail else body.first_line
    return body._replace(end=end), tail, below


def _last_rows(blocks: list[Block], head: Head) -> list[Record]:
    rows: list[Record] = []
    for lines, text in reversed(blocks):
        line = lines.start
        if '"' not in text:  # then any line starts a row, and the earlier ones need no parsing
            last = text.rstrip(head.layout.separator + "\n")
            skipped = max(0, last.count("\n") - ROWS_AT_AN_END)
            line, text = line + skipped, text.split("\n", skipped)[-1]
        rows[:0] = deque(records(text, line, head.layout._replace(header=())), ROWS_AT_AN_END)
        if len(rows) >= ROWS_AT_AN_END:
            break
    return rows
