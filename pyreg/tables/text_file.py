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
# The first bytes of the formats that are read. A compression is called as its module is.
_KINDS = {
    "gzip": (b"\x1f\x8b",),
    "bz2": tuple(b"BZh%d1AY" % level for level in range(1, 10)),
    "lzma": (b"\xfd7zXZ",),
    "xlsx": (b"PK\3\4",),
    "xls": (b"\xd0\xcf\x11\xe0", b"\t\0\4\0", b"\t\2\6\0", b"\t\4\6\0", b"\t\x08"),
    # Before Stata 13, a file began with the format's number, the order of bytes, and a 1.
    "Stata": (b"<stata_dta>", *(bytes([n, order, 1]) for n in range(102, 116) for order in (1, 2))),
    "R": (b"RDX2\n", b"RDX3\n", b"RDA2\n", b"RDA3\n", b"X\n\0\0\0"),
}
# The others, each with its suffixes and then its first bytes.
_OTHER_FORMATS: dict[str, tuple[Any, ...]] = {
    "a file of gretl": (".gdt .gdtb", b"gretl-purebin"),
    "a file of SPSS": (".sav .zsav .por", b"$FL2", b"$FL3"),
    "a file of SAS": (".sas7bdat .xpt", b"HEADER RECORD*", bytes(12) + b"\xc2\xea\x81"),
    "a file of EViews": (".wf1 .wf2", b"New MicroTSP"),
    "a file of MATLAB or HDF5": (".h5", b"MATLAB 5.0 MAT", b"MATLAB 7.3 MAT", b"\x89HDF"),
    "a Parquet or Feather file": (".parquet .feather", b"PAR1\x15", b"ARROW1\0"),
    "a pickle": (".pkl .pickle", b"\x80\4", b"\x80\5"),
    "a spreadsheet other than .xlsx or .xls": (".ods .xlsb .numbers",),
    "a database": (".mdb .accdb .dbf", b"SQLite format 3\0"),
    "a document": (".doc .docx .odt", b"%PDF-", b"{\\rtf"),
    "a web page": (".html .htm", b"<!DOCTYPE", b"<!doctype", b"<html", b"<HTML", b"<table"),
    "XML, such as gretl writes": (".xml", b"<?xml"),
    "JSON": (".json .jsonl", b'{"', b'[{"'),
    "packed by zstd, 7-Zip or RAR": (".zst .7z .rar", b"\x28\xb5\x2f\xfd", b"7z\xbc", b"Rar!\x1a"),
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
    except Exception as cause:  # a stream may raise anything, as gzip's does when it is cut short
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

    def read_bytes(self, most: int = -1) -> bytes:
        with self.open_bytes() as file:
            return file.read(most)

    def kind(self) -> str:
        """A key of `_KINDS`, or "text". Another well-known format is refused by its name."""
        start, suffix = self.read_bytes(16), os.path.splitext(self.label)[1].lower()
        for name, (suffixes, *first_bytes) in _OTHER_FORMATS.items():
            if suffix in suffixes.split() or start.startswith(tuple(first_bytes)):
                raise self.refusal(f"{name}, which pyreg does not read. Save its table as CSV")
        return next((kind for kind in _KINDS if start.startswith(_KINDS[kind])), "text")

    def refusal(self, what: str) -> DataError:
        return DataError(f"{shorten(self.label)} is {what}.")

    def not_text(self) -> DataError:
        """Why the file has a NUL, or bytes that its encoding lacks."""
        label, line = shorten(self.label), 1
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
