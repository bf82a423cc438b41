"""A line on the terminal during a long wait. Only the command line asks for it to be shown."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator
from time import monotonic
from typing import TypeVar

T = TypeVar("T")
SECONDS_OF_SILENCE, SECONDS_BETWEEN_LINES = 1.0, 0.25
_stage = ""


def with_progress(doing: str, items: Iterable[T], total: int) -> Iterator[T]:
    """The first `total` items. Meanwhile the line, if shown, gives the share that is done."""
    global _stage
    for done, item in zip(range(total), items):
        _stage = f", {doing} {done / total:.0%}"
        yield item
    _stage = ""


def show_progress() -> Callable[[], None]:
    """Keep the line up to date from a thread. Gives the function that stops it and wipes it."""
    from threading import Event, Thread

    start, stopped = monotonic(), Event()

    def keep_drawing() -> None:
        # Not through sys.stderr: an audit redirects it, and a forked worker would inherit its lock.
        line = ""
        while not stopped.wait(SECONDS_BETWEEN_LINES if line else SECONDS_OF_SILENCE):
            line = f"Working: {monotonic() - start:.0f} s{_stage}".ljust(len(line))
            os.write(2, f"\r{line}\r".encode())
        if line:
            os.write(2, f"\r{' ' * len(line)}\r".encode())

    def stop() -> None:
        stopped.set()
        thread.join()

    thread = Thread(target=keep_drawing, daemon=True)
    thread.start()
    return stop
