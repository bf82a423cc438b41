"""Where a file's bytes come from: a path, a bundled example, or a stream that is kept for later."""

from __future__ import annotations

import io
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import chain
from typing import Any, BinaryIO, NamedTuple, TextIO

from ..errors import DataError, PyregError, quote, require_choice, shorten

EXAMPLES = ("anes96", "engel", "grunfeld", "longley", "macrodata")
BYTES_AT_ONCE = 1 << 18  # a stream that is no longer than this is kept in memory
_UNREADABLE = {
    (b"\xd0\xcf\x11\xe0",): "an Excel workbook of the old kind. Save it as .xlsx or CSV",
    (b"\xfd7zXZ", b"BZh9", b"\x28\xb5\x2f\xfd"): "compressed, and not by gzip. Unpack it first",
    (b"$FL2", b"SQLite format 3\0", b"%PDF-", b"PAR1"): "not text. Export the data as CSV",
}


class TemporaryPath(str):
    """The path of a file that lasts as long as this object. A copy or a pickle has its own file."""

    @staticmethod
    def holding(blocks: Iterable[bytes]) -> TemporaryPath:
        import tempfile
        import weakref

        handle, name = tempfile.mkstemp(prefix="pyreg-")
        path = TemporaryPath(name)
        weakref.finalize(path, _remove, name)
        with open(handle, "wb") as file:
            file.writelines(blocks)
        return path

    def __reduce__(self) -> tuple[Any, ...]:
        with open(self, "rb") as file:
            return TemporaryPath.holding, ([file.read()],)


class Spool(str):
    """The name of a stream, with a copy of it that can be read many times."""

    stored: bytes | TemporaryPath
    was_text: bool  # then it has been decoded already, and the copy is in UTF-8

    @staticmethod
    def of(name: str, stream: Any) -> Spool:
        spool = Spool(name)
        spool.was_text = isinstance(stream.read(0), str)
        blocks: Iterator[Any] = iter(
            lambda: stream.read(BYTES_AT_ONCE), "" if spool.was_text else b""
        )
        spool.stored = stored(map(str.encode, blocks) if spool.was_text else blocks)
        return spool


def stored(blocks: Iterator[bytes]) -> bytes | TemporaryPath:
    """The bytes themselves if they are few, and otherwise a temporary file of them."""
    start = bytearray()
    for block in blocks:
        start += block
        if len(start) > BYTES_AT_ONCE:
            return TemporaryPath.holding(chain([bytes(start)], blocks))
    return bytes(start)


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
            return Spool.of(name, io.BytesIO(_example(name.removeprefix("example:"))))
        with open(name, "rb") as file:
            return name if file.seekable() else Spool.of(name, file)
    except PyregError:
        raise
    except (OSError, ValueError) as cause:
        raise _unreadable(name, cause) from None


class TextFile(NamedTuple):
    label: str  # its name in messages
    content: str | bytes  # a path, or the bytes themselves
    encoding: str = "utf-8"

    @staticmethod
    def of(data: Any, encoding: str | None) -> TextFile:
        name = replayable(data)
        label = os.path.basename(name)
        if not isinstance(name, Spool):
            return TextFile(label, os.path.abspath(name), encoding or "utf-8")
        return TextFile(label, name.stored, "utf-8" if name.was_text else encoding or "utf-8")

    def borrowed(self) -> TextFile:
        """The same file for a worker process, which needs only the path of a temporary one."""
        if isinstance(self.content, TemporaryPath):
            return self._replace(content=str(self.content))
        return self

    def open_bytes(self) -> BinaryIO:
        if isinstance(self.content, bytes):
            return io.BytesIO(self.content)
        try:
            return open(self.content, "rb")
        except OSError as cause:
            raise _unreadable(self.content, cause) from None

    @contextmanager
    def open(self) -> Iterator[TextIO]:
        """The text, with every kind of line end as a newline."""
        try:
            with io.TextIOWrapper(self.open_bytes(), self.encoding) as file:
                yield file
        except OSError as cause:
            raise _unreadable(self.label, cause) from None
        except UnicodeError:
            raise self.not_text() from None

    def kind(self) -> str:
        """One of "gzip", "workbook", "stata" and "text", going by the first bytes."""
        start = self._start()
        if start.startswith(b"\x1f\x8b"):
            return "gzip"
        if start.startswith(b"PK\3\4"):
            return "workbook"
        # Before Stata 13, a file began with the format's number, the order of bytes, and a 1.
        is_old_stata = start[1:3] in (b"\1\1", b"\2\1") and 102 <= start[0] <= 115
        return "stata" if is_old_stata or start.startswith(b"<stata_dta>") else "text"

    def not_text(self) -> DataError:
        """Why the file has a NUL, or bytes that its encoding lacks."""
        label, start = shorten(self.label), self._start()
        for marks, cause in _UNREADABLE.items():
            if start.startswith(marks):
                return DataError(f"{label} is {cause}.")
        line = 1
        # Some codecs refuse a whole file, even when they are told to replace what is wrong.
        text = io.TextIOWrapper(self.open_bytes(), self.encoding, "replace")
        with text, suppress(UnicodeError):
            while (part := text.readline(1 << 16)) and "\ufffd" not in part and "\0" not in part:
                line += part.count("\n")
        return DataError(
            f"Line {line} of {label} has a NUL byte, or is not {shorten(self.encoding)} text. "
            'Name the encoding: Excel on Windows writes encoding="cp1252", or encoding="utf-16" '
            "for Unicode text. If that fails, the file is damaged; export it again."
        )

    def _start(self) -> bytes:
        with self.open_bytes() as file:
            return file.read(16)


def _example(name: str) -> bytes:
    """The module's loader reads it from a folder or from a zip file alike."""
    require_choice("example", name, EXAMPLES)
    loader: Any = sys.modules[__name__].__loader__
    tables = os.path.dirname(__file__)
    return bytes(loader.get_data(os.path.join(tables, "examples", f"{name}.csv")))


def _unreadable(name: str, cause: Exception) -> DataError:
    reason = getattr(cause, "strerror", None) or shorten(cause)
    if os.path.isdir(name):
        reason = "it is a directory. Name a CSV file in it"
    elif name in EXAMPLES:
        reason += f'. The bundled data set is "example:{name}"'
    return DataError(f"Cannot read {quote(name if len(name) < 80 else name[-70:])}: {reason}.")


def _remove(path: str) -> None:
    with suppress(OSError):
        os.remove(path)
