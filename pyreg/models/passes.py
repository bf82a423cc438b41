"""One pass over the data, in this process or spread over several."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from typing import TypeVar

from ..errors import PyregError
from ..tables.source import Piece

Result = TypeVar("Result")


def each_piece(
    job: Callable[[Piece], Result], pieces: Iterable[Piece], workers: int | None = None
) -> Iterator[Result]:
    """The job's results, in the order of the pieces. Only a few pieces are in memory at a time."""
    pieces = iter(pieces)
    first = list(islice(pieces, 2)) if workers and workers > 1 else []
    if not workers or len(first) < 2:
        yield from map(job, chain(first, pieces))
        return
    from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
    from signal import SIG_IGN, SIGINT, signal

    # Ctrl-C is for this process to answer, not for each worker.
    pool = ProcessPoolExecutor(workers, initializer=signal, initargs=(SIGINT, SIG_IGN))
    try:
        waiting = deque(pool.submit(job, piece) for piece in first)
        for piece in pieces:
            waiting.append(pool.submit(job, piece))
            if len(waiting) > 2 * workers:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()
    except BrokenExecutor:
        raise PyregError(
            "A worker process ended early. A script that uses workers= must do its work under "
            '`if __name__ == "__main__":`. Otherwise, use fewer workers.'
        ) from None
    finally:
        pool.shutdown(cancel_futures=True)
