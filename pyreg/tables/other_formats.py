"""What the readers of files that are not plain text share. A library does the reading of each."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from importlib import import_module
from typing import Any

from ..errors import DataError, PyregError, listing, quote, shorten, suggestion
from .text_file import BYTES_AT_ONCE, TextFile, stored

# An archive may unpack to this many bytes, or to this many times its own size if that is more.
MOST_BYTES_UNPACKED = 50_000_000
MOST_TIMES_UNPACKED = 100


def unpacked(file: TextFile, module: str) -> TextFile:
    def blocks() -> Iterator[bytes]:
        with file.open_bytes() as packed, import_module(module).open(packed) as stream:
            while block := stream.read(BYTES_AT_ONCE):
                require_modest_size(file, packed.tell(), stream.tell())
                yield block

    with read_by_library(file, "a compressed file"):
        return file._replace(content=stored(blocks()))


def library(name: str, extra: str, file: TextFile) -> Any:
    try:
        return import_module(name)
    except ImportError:
        raise DataError(
            f'pyreg reads a file like {shorten(file.label)} with {name} (its extra "{extra}"). '
            f"Run pip install {name}, or save the data as CSV."
        ) from None


@contextmanager
def read_by_library(file: TextFile, kind: str, remedy: str = "save it again") -> Iterator[None]:
    """A library may raise anything on a damaged file."""
    try:
        yield
    except PyregError:
        raise
    except Exception as cause:
        raise DataError(
            f"{shorten(file.label)} starts like {kind}, but cannot be read: {shorten(repr(cause))}."
            f" It may be damaged or cut short; download it again, or {remedy}."
        ) from None


def chosen_table(name: str | None, every: Collection[str], likely: list[str], file: str) -> str:
    """The table that sheet= names, or else the only likely one."""
    if name is None and len(likely) > 1:
        raise DataError(
            f"{shorten(file)} has the tables {listing(likely)}. "
            f"Name one, as in sheet={quote(likely[0])}."
        )
    if name is not None and name not in every:
        raise DataError(f"{shorten(file)} has no table {quote(name)}. {suggestion(name, every)}")
    return likely[0] if name is None else name


def require_modest_size(file: TextFile, packed: int, unpacked: int) -> None:
    if unpacked > max(MOST_BYTES_UNPACKED, MOST_TIMES_UNPACKED * packed):
        raise DataError(
            f"{shorten(file.label)} unpacks to more than {MOST_BYTES_UNPACKED // 10**6} MB and "
            f"{MOST_TIMES_UNPACKED} times its size. If you trust it, save it as plain CSV."
        )
