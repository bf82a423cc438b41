"""The formats that a result can take, and the suffixes that name them."""

from __future__ import annotations

import os
from collections.abc import Sequence

from ..errors import PyregError, quote

DOCUMENT_FORMATS = ("text", "markdown", "latex", "html", "csv", "json")
PICTURE_FORMATS = ("svg", "png", "pdf", "text", "markdown", "html", "json")
SUFFIXES = {
    ".txt": "text",
    ".md": "markdown",
    ".tex": "latex",
    ".html": "html",
    ".htm": "html",
    ".csv": "csv",
    ".json": "json",
    ".svg": "svg",
    ".png": "png",
    ".pdf": "pdf",
}


def suffix_of(path: str | os.PathLike[str]) -> str:
    return os.path.splitext(path)[1].lower()


def format_of(path: str | os.PathLike[str], formats: Sequence[str]) -> str:
    """The format that a file's suffix names, which must be one of these."""
    form = SUFFIXES.get(suffix_of(path), "")
    if form not in formats:
        *others, last = (suffix for suffix, name in SUFFIXES.items() if name in formats)
        choices = f"{', '.join(others)} or {last}" if others else last
        raise PyregError(f"This cannot be saved as {quote(path)}. End the name with {choices}.")
    return form
