"""Saving without ever leaving half a file."""

from __future__ import annotations

import os
from importlib import import_module
from types import ModuleType

from ..errors import PyregError, quote


def require_library(form: str) -> ModuleType:
    """The library that writes one of the binary formats."""
    try:
        return import_module("docx" if form == "docx" else "vl_convert")
    except ImportError:
        needs = "python-docx vl-convert-python" if form == "docx" else "vl-convert-python"
        what = "A Word file" if form == "docx" else "A plot in PNG, PDF or Word"
        raise PyregError(f"{what} needs an extra: pip install {needs}. Or use .html.") from None


def require_path(path: object) -> None:
    if not isinstance(path, str | os.PathLike):
        raise PyregError(f"The place to save must be a path, not {quote(path)}.")


def is_stream(path: str | os.PathLike[str]) -> bool:
    """Whether it is a device or a pipe, which can be written to but not replaced."""
    if os.path.abspath(path).startswith(("/dev/std", "/dev/fd/")):
        return True
    return os.path.exists(path) and not os.path.isfile(path)


def write_whole(path: str | os.PathLike[str], content: str | bytes) -> None:
    """Write beside the target and then take its place, so a failure leaves it as it was."""
    require_path(path)
    try:
        data = content.encode("utf-8", "backslashreplace") if isinstance(content, str) else content
        if is_stream(path):
            with open(path, "ab") as stream:
                if isinstance(content, bytes) and stream.isatty():
                    raise ValueError("a terminal cannot show this format")
                stream.write(data)
        elif not os.path.basename(path):
            raise ValueError("it names no file")
        else:
            _replace(os.path.realpath(path), data)
    except BrokenPipeError:
        raise
    except (OSError, ValueError) as problem:
        reason = getattr(problem, "strerror", None) or problem
        raise PyregError(f"Cannot write {quote(path)}: {reason}. Choose another path.") from None


def _replace(path: str, data: bytes) -> None:
    import shutil
    from pathlib import Path

    target = Path(path)
    draft = target.with_name(f".pyreg-{os.urandom(6).hex()}.tmp")
    try:
        with draft.open("xb") as file:
            if os.path.lexists(target):
                target.open("ab").close()  # a read-only file refuses here, as it would any writer
                shutil.copymode(target, draft)
            file.write(data)
        os.replace(draft, target)
    finally:
        draft.unlink(missing_ok=True)
