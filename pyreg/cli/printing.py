"""Write a result to the terminal or a file, in the format asked for."""

from __future__ import annotations

import math
import os
import sys
from collections.abc import Iterable, Mapping
from typing import Any, TextIO

from ..errors import PyregError, quote
from ..output.characters import for_encoding
from ..output.document import Printable

FORMATS = ("text", "markdown", "latex", "html", "json")


def require_other_file(output: str | None, inputs: Iterable[str | None]) -> None:
    for path in filter(None, inputs):
        path = "/dev/stdin" if path == "-" else path
        are_files = output and os.path.isfile(output) and os.path.exists(path)
        if are_files and os.path.samefile(str(output), path):
            raise PyregError(f"-o would overwrite the data, {quote(output)}. Choose another path.")


def printable(text: str, stream: TextIO) -> str:
    return for_encoding(text, getattr(stream, "encoding", None) or "utf-8")


def write(result: Printable, form: str, path: str | None) -> None:
    if path is None or path == "-":
        print(_rendered(result, form, getattr(sys.stdout, "encoding", None) or "utf-8"))
        return
    from ..output.files import write_whole

    write_whole(path, _rendered(result, form, "utf-8") + "\n")


def _rendered(result: Printable, form: str, encoding: str) -> str:
    if form == "json":
        import json

        return json.dumps(_finite(result.to_dict()), indent=2)
    if form == "text":
        return result.to_text(encoding)
    text: str = getattr(result, f"to_{form}")()
    if form == "latex":
        return for_encoding(text, encoding)
    # References mean the same in any encoding, in Markdown as in HTML.
    return text.encode(
        "utf-8" if "utf" in encoding.lower() else "ascii", "xmlcharrefreplace"
    ).decode()


def _finite(value: Any) -> Any:
    """With null for every number that JSON cannot hold."""
    if isinstance(value, Mapping):
        return {key: _finite(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_finite, value))
    return None if isinstance(value, float) and not math.isfinite(value) else value
