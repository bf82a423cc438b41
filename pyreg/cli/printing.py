"""Choose the format of a result, and write it to the terminal or a file."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Iterable, Sequence
from typing import TextIO

from ..errors import PyregError, quote
from ..output.characters import for_encoding, visible, with_references
from ..output.document import BINARY_FORMATS, Printable, format_of, suffix_of
from ..output.files import is_stream, require_library


def chosen_format(form: str | None, path: str | None, formats: Sequence[str]) -> str:
    """That of --format, or else the one that -o's suffix names, or else the command's first."""
    if not form:
        form = format_of(path, formats) if path and suffix_of(path) else formats[0]
    elif path and suffix_of(path)[1:] in BINARY_FORMATS and suffix_of(path) != f".{form}":
        raise PyregError(f"{quote(path)} would not open if it held {form}. Choose another name.")
    if form in BINARY_FORMATS:
        if path in (None, "-"):
            raise PyregError(f"A {form.upper()} cannot be printed. Add -o result.{form}.")
        require_library(form)
    return form


def require_other_file(output: str | None, inputs: Iterable[str | None]) -> None:
    if not output or not os.path.isfile(output):
        return
    for path in inputs:
        if path == "-":
            path = "/dev/stdin"
        if path and os.path.exists(path) and os.path.samefile(output, path):
            raise PyregError(f"-o would overwrite the data, {quote(output)}. Choose another path.")


def encoding_of(stream: TextIO) -> str:
    return getattr(stream, "encoding", None) or "utf-8"


def write(result: Printable, form: str, path: str | None, end_progress: Callable[[], None]) -> None:
    """Much of a result is worked out only here, so progress shows until its text is ready."""
    if path is not None and path != "-":
        if is_stream(path):  # which may be the terminal
            end_progress()
        return result._write(path, form)
    encoding, render = encoding_of(sys.stdout), getattr(result, f"to_{form}")
    text = render(encoding) if form in ("text", "markdown") else render()
    end_progress()
    if form in ("text", "markdown"):
        print(text)
    elif form != "csv":  # HTML or SVG; LaTeX and JSON are ASCII already
        print(with_references(text, encoding))
    elif sys.stdout and hasattr(sys.stdout, "buffer") and not sys.stdout.isatty():
        sys.stdout.buffer.write(f"{text}\n".encode("utf-8", "backslashreplace"))  # data, unchanged
    else:  # a terminal must not be sent control codes
        print(for_encoding("\n".join(map(visible, text.split("\n"))), encoding))
