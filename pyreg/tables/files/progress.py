"""A progress bar on standard error, when that is a terminal and the work is long."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from time import monotonic

SECONDS_OF_SILENCE = 1.0
_CELLS = 30


@contextmanager
def progress() -> Iterator[Callable[[float], None]]:
    """Gives a function to call with the share done. The bar is wiped at the end."""
    start, shown = monotonic(), ""

    def show(share: float) -> None:
        nonlocal shown
        if monotonic() - start >= SECONDS_OF_SILENCE and sys.stderr and sys.stderr.isatty():
            shown = f"Reading [{'#' * int(share * _CELLS):<{_CELLS}}] {share:4.0%}"
            print(shown, end="\r", file=sys.stderr, flush=True)

    try:
        yield show
    finally:
        if shown:
            print(" " * len(shown), end="\r", file=sys.stderr, flush=True)
