"""Passes over the data, a block of rows at a time, in this process or spread over several."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain, islice
from typing import TYPE_CHECKING, TypeVar

from ..errors import PyregError
from ..formula.design import Design
from ..formula.rows import Rows, usable_rows
from ..regression.sample import Sample
from ..tables.source import Piece, Source, whole_frame

if TYPE_CHECKING:
    from concurrent.futures import Executor

Result = TypeVar("Result")
_MOST_WINDOWS_WORKERS = 61  # that a pool of processes can wait for there


class Passes:
    """The rows of a source that a design can use. If they make one block, it is read only once."""

    def __init__(self, design: Design, source: Source, workers: int | None = None) -> None:
        self.design, self.source, self.workers = design, source, workers
        self._all_rows: Rows | None = None

    def each(self, job: Callable[[Rows], Result]) -> Iterable[Result]:
        """The job's result for each block, in order. Only a few blocks are in memory at a time."""
        if self._all_rows is None:
            pieces = iter(self.source.pieces(self.design.needs_all_rows))
            first = list(islice(pieces, 2))
            if len(first) > 1:
                on_piece = partial(_on_piece, job, self.design)
                if self.workers and self.workers > 1:
                    return _in_processes(on_piece, chain(first, pieces), self.workers)
                return map(on_piece, chain(first, pieces))
            self._all_rows = usable_rows(self.design, first[0]())
        return [job(self._all_rows)]

    def each_block(self, job: Callable[[Sample], Result]) -> Iterable[Result]:
        return self.each(partial(_on_sample, job))

    def all_rows(self) -> Rows:
        if self._all_rows is None:
            self._all_rows = usable_rows(self.design, whole_frame(self.source))
        return self._all_rows

    def whole(self) -> Sample:
        rows = self.all_rows()
        return rows.sample._replace(stamps=rows.stamps())

    def forget_rows(self) -> None:
        self._all_rows = None


def _on_piece(job: Callable[[Rows], Result], design: Design, piece: Piece) -> Result:
    return job(usable_rows(design, piece()))


def _on_sample(job: Callable[[Sample], Result], rows: Rows) -> Result:
    return job(rows.sample)


def _process_pool(workers: int) -> Executor | None:
    """None where no process can be started."""
    import sys
    from concurrent.futures import ProcessPoolExecutor
    from multiprocessing import current_process
    from signal import SIG_IGN, SIGINT, signal

    if current_process().daemon:  # as is a worker of Dask, or of another pool
        return None
    if sys.platform == "win32":
        workers = min(workers, _MOST_WINDOWS_WORKERS)
    try:
        # Ctrl-C is for this process to answer, not for each worker.
        return ProcessPoolExecutor(workers, initializer=signal, initargs=(SIGINT, SIG_IGN))
    except (NotImplementedError, OSError):  # there are no semaphores, as in Pyodide
        return None


def _in_processes(
    job: Callable[[Piece], Result], pieces: Iterable[Piece], workers: int
) -> Iterator[Result]:
    from concurrent.futures import BrokenExecutor, Future

    pool = _process_pool(workers)
    if pool is None:  # this process alone gets the same bits
        yield from map(job, pieces)
        return
    waiting: deque[Future[Result]] = deque()
    try:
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
