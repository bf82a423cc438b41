"""Where a file's text comes from: a path, a bundled example, or a stream that is kept for later."""

from __future__ import annotations

import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, BinaryIO, TextIO

from ..errors import DataError, PyregError, quote, require_choice, shorten

EXAMPLES = ("anes96", "engel", "grunfeld", "longley", "macrodata")
_NOT_TEXT = {
    (b"PK\3\4", b"\xd0\xcf\x11\xe0"): "an Excel workbook or a zip file. Save the sheet as CSV",
    (b"\x1f\x8b", b"\xfd7zXZ"): "compressed. Unpack it first",
    (b"<stata_dta>", b"$FL2", b"SQLite format 3\0", b"%PDF-"): "not text. Export the data as CSV",
}


class Spool(str):
    """The name of a stream, with a temporary copy of it that lasts as long as this object."""

    path: str

    @staticmethod
    def of(name: str, stream: Any) -> Spool:
        import tempfile
        import weakref

        spool = Spool(name)
        handle, spool.path = tempfile.mkstemp(prefix="pyreg-")
        weakref.finalize(spool, _remove, spool.path)
        with open(handle, "wb") as copy:
            while block := stream.read(1 << 20):
                copy.write(block.encode() if isinstance(block, str) else block)
        return spool


def replayable(data: Any) -> str:
    """A name that can be read many times, for a path, an open file or "-" (standard input)."""
    if isinstance(data, Spool):
        return data
    name = "the stream" if hasattr(data, "read") else os.fsdecode(data)
    try:
        if hasattr(data, "read"):
            return Spool.of(name, data)
        if name == "-":
            return Spool.of("standard input", sys.stdin.buffer if sys.stdin else io.BytesIO())
        if name.startswith("example:"):
            require_choice("example", name.removeprefix("example:"), EXAMPLES)
            return name
        with open(name, "rb") as file:
            return name if file.seekable() else Spool.of(name, file)
    except PyregError:
        raise
    except (OSError, ValueError) as cause:
        raise _unreadable(name, cause) from None


class TextFile:
    def __init__(self, data: Any, encoding: str | None) -> None:
        self.name, self.encoding = replayable(data), encoding or "utf-8"
        self.label = os.path.basename(self.name)
        self.path = os.path.abspath(getattr(self.name, "path", self.name))
        self._example = None
        if self.name.startswith("example:"):
            from pkgutil import get_data

            self._example = get_data(__package__, f"examples/{self.name.partition(':')[2]}.csv")

    @contextmanager
    def open(self) -> Iterator[TextIO]:
        """The text, with every kind of line end as a newline."""
        try:
            with io.TextIOWrapper(self._bytes(), self.encoding) as file:
                yield file
        except OSError as cause:
            raise _unreadable(self.name, cause) from None
        except UnicodeError:
            raise self.not_text() from None

    def stamp(self) -> object:
        """Something that differs once the file has been written to or replaced."""
        if self._example:
            return None
        status = os.stat(self.path)
        return status.st_ino, status.st_size, status.st_mtime_ns

    def not_text(self) -> DataError:
        """Why the file has a NUL, or bytes that its encoding lacks."""
        label = shorten(self.label)
        with self._bytes() as file:
            start = file.read(16)
        for marks, cause in _NOT_TEXT.items():
            if start.startswith(marks):
                return DataError(f"{label} is {cause}.")
        if start.startswith((b"\xff\xfe", b"\xfe\xff")) or 3 * start.count(0) > len(start):
            order = "" if start[0] > 0xFD else "-le" if start[0] else "-be"
            likely = f"utf-{32 if bytes(2) in start[:4] else 16}{order}"
            if likely != self.encoding.lower():
                return DataError(f'{label} has the look of {likely}. Pass encoding="{likely}".')
        line = 1
        with io.TextIOWrapper(self._bytes(), self.encoding, "replace") as text:
            try:
                while (part := text.readline(1 << 16)) and "\ufffd" not in part:
                    if "\0" in part:
                        return DataError(
                            f"Line {line} of {label} has a NUL byte, so the file is damaged or "
                            "is not text. Export it again, or name its encoding with encoding=."
                        )
                    line += part.endswith("\n")
            except UnicodeError:  # some codecs refuse a whole file, whatever they are told
                pass
        return DataError(
            f"Line {line} of {label} is not {shorten(self.encoding)} text. Name the file's "
            'encoding: encoding="cp1252" is usual for Excel on Windows.'
        )

    def _bytes(self) -> BinaryIO:
        return io.BytesIO(self._example) if self._example else open(self.path, "rb")


def _unreadable(name: str, cause: Exception) -> DataError:
    reason = getattr(cause, "strerror", None) or shorten(cause)
    if os.path.isdir(name):
        reason = "it is a directory. Name a CSV file in it"
    elif name in EXAMPLES:
        reason += f'. The bundled data set is "example:{name}"'
    return DataError(f"Cannot read {quote(name if len(name) < 80 else name[-70:])}: {reason}.")


def _remove(path: str) -> None:
    if os.path.exists(path):
        os.remove(path)
