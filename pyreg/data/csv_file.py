"""Read a CSV file in blocks, as often as needed, and notice if it changes in between."""

from __future__ import annotations

import csv
import io
import os
import re
from binascii import crc32
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import NamedTuple, TextIO

from ..errors import DataError, counted, quote, shorten
from .column import Column, Style
from .names import Names, tidy
from .source import Frame, Piece

CHARACTERS_IN_A_BLOCK = 1 << 19


class Layout(NamedTuple):
    separator: str
    width: int
    style: Style


class CsvSource:
    def __init__(
        self,
        path: str,
        style: Style,
        sep: str | None,
        encoding: str,
        skip: int,
        decimal: str | None,
    ) -> None:
        self.path, self.encoding = os.path.abspath(path), encoding
        self.label = os.path.basename(path)
        with self._open() as file:
            self._fingerprint = self._checksum()
            lines = [line for line, _ in zip(file, range(skip + 200))][skip:]
        top = next((i for i, line in enumerate(lines) if line.strip(',;\t \r\n"')), None)
        if top is None:
            raise DataError(f"{shorten(self.label)} is empty. It needs a header and rows of data.")
        sep = sep or max(",;\t", key=re.sub(r'"[^"]*"', "", lines[top]).count)
        reader = csv.reader(lines[top:], delimiter=sep, skipinitialspace=True)
        header = [tidy(name) for name in next(reader)]
        self._header_lines = skip + top + reader.line_num
        if decimal is None:
            has_commas = sep == ";" and re.search(r"\d,\d", "".join(lines[top + 1 :]))
            decimal = "," if has_commas else "."
        self.layout = Layout(sep, len(header), style._replace(decimal=decimal, file=self.label))
        self.names = Names(header)
        self._wanted: dict[str, int] = {}

    def select(self, names: Sequence[str]) -> CsvSource:
        selected = object.__new__(CsvSource)
        vars(selected).update(
            vars(self), _wanted={name: self.names.position(name) for name in names}
        )
        return selected

    def pieces(self, whole: bool = False) -> Iterator[Piece]:
        with self._open() as file:
            self._require_unchanged()
            for _ in range(self._header_lines):
                file.readline()
            line = self._header_lines + 1
            while True:
                text = file.read(-1 if whole else CHARACTERS_IN_A_BLOCK) + file.readline()
                if text.count('"') % 2:
                    text += _rest_of_quote(file)
                yield partial(_parse, text, line, self.layout, self._wanted)
                line += text.count("\n")
                if whole or len(text) < CHARACTERS_IN_A_BLOCK:
                    return

    @contextmanager
    def _open(self) -> Iterator[TextIO]:
        try:
            with open(self.path, encoding=self.encoding) as file:
                yield file
        except OSError as cause:
            raise DataError(f"Cannot read {quote(self.label)}: {cause.strerror}.") from None
        except UnicodeError:
            raise DataError(
                f"{shorten(self.label)} is not {self.encoding} text. Name its encoding with "
                'encoding=, such as "cp1252" or "utf-16".'
            ) from None

    def _checksum(self) -> int:
        checksum = 0
        with open(self.path, "rb") as file:
            while block := file.read(1 << 20):
                checksum = crc32(block, checksum)
        return checksum

    def _require_unchanged(self) -> None:
        if self._checksum() != self._fingerprint:
            raise DataError(f"{shorten(self.label)} has changed since the fit. Fit it again.")


def _rest_of_quote(file: TextIO) -> str:
    """The lines up to the one that closes an open quote, so that no block ends inside a cell."""
    lines: list[str] = []
    while len(lines) < 1000 and (line := file.readline()):
        lines.append(line)
        if line.count('"') % 2:
            break
    return "".join(lines)


def _parse(text: str, first_line: int, layout: Layout, wanted: dict[str, int]) -> Frame:
    reader = csv.reader(io.StringIO(text), delimiter=layout.separator, skipinitialspace=True)
    rows, lines = [], []
    for row in reader:
        if "".join(row).strip():
            line = first_line + reader.line_num - 1
            if len(row) < layout.width or any(row[layout.width :]):
                raise DataError(
                    f"Line {line} of {shorten(layout.style.file)} has "
                    f"{counted(len(row), 'cell')}, but the header has {layout.width}."
                )
            rows.append(row)
            lines.append(line)
    return {
        name: Column(name, [row[i] for row in rows], lines, layout.style)
        for name, i in wanted.items()
    }
