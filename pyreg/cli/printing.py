"""Write a result to the terminal or a file, in the format asked for."""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import Any

from ..output.document import Printable

FORMATS = ("text", "markdown", "latex", "html", "json")


def write(result: Printable, form: str | None, path: str | None) -> None:
    text = _rendered(result, form or "text")
    if path is None:
        print(text)
    else:
        with open(path, "w", encoding="utf-8") as file:
            print(text, file=file)


def _rendered(result: Printable, form: str) -> str:
    if form == "json":
        import json

        return json.dumps(_finite(result.to_dict()), indent=2)
    return str(result if form == "text" else getattr(result, f"to_{form}")())


def _finite(value: Any) -> Any:
    """With null for every number that JSON cannot hold."""
    if isinstance(value, Mapping):
        return {key: _finite(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_finite, value))
    return None if isinstance(value, float) and not math.isfinite(value) else value
