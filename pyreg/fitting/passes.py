"""Passes over the data, a block of rows at a time, and the census that each block adds to."""

from __future__ import annotations

from array import array
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, islice
from typing import TYPE_CHECKING, TypeVar

from ..errors import PyregError, counted, listing
from ..formula.coding import Coding
from ..formula.design import Design
from ..formula.rows import Rows, usable_rows
from ..formula.sample import Sample
from ..tables.source import Piece, Source, whole_frame
from ..tables.spelling import Spelling

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from ..formula.timeline import Calendar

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


class Census:
    """That of each block of rows adds up to that of the whole table."""

    def __init__(self) -> None:
        self.rows = 0  # used or not
        self.dropped = array("q")  # the positions of the rows left out
        self.reasons: Counter[str] = Counter()  # why they were
        self.levels: dict[str, set[str]] = {}  # of each categorical factor, by its key
        self.calendar: Calendar | None = None
        self.spelling = Spelling()
        self.notes_on_lags: Sequence[str] = ()  # a model with lags is read as one block

    @staticmethod
    def of(rows: Rows) -> Census:
        census, evaluator = Census(), rows.evaluator
        census.rows, census.calendar = evaluator.count, rows.calendar
        census.dropped.extend(sorted(evaluator.reasons))
        census.reasons.update(evaluator.reasons.values())
        census.levels = {key: set(labels) for key, labels in rows.categories.items()}
        census.spelling = Spelling.of(
            evaluator.frame, evaluator.read_as_numbers, evaluator.read_as_labels
        )
        census.notes_on_lags = rows.notes
        return census

    def include(self, other: Census, design: Design) -> None:
        """Take in that of further rows, which is left as it was. A refusal changes nothing."""
        levels = {key: self.levels.get(key, set()) | more for key, more in other.levels.items()}
        if any(found != self.levels.get(key) for key, found in levels.items()):
            Coding(design, levels).require_few_columns()
        self.spelling.include(other.spelling)
        self.levels.update(levels)
        self.dropped.extend([self.rows + row for row in other.dropped])
        self.rows += other.rows
        self.reasons += other.reasons
        self.calendar = other.calendar

    @property
    def left_out(self) -> str:
        """A sentence on the rows left out, or nothing if there are none."""
        reasons = self.reasons
        if not reasons:
            return ""
        commonest_first = sorted(reasons, key=lambda reason: (-reasons[reason], reason))
        why = listing(f"{reasons[reason]:,} where {reason}" for reason in commonest_first)
        return f"{reasons.total():,} of {counted(self.rows, 'row')} left out: {why}."
