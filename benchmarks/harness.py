"""Generated data, clocks and tables."""

from __future__ import annotations

import csv
import math
import os
import random
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from importlib.util import find_spec
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
KINDS = ("full floats", "short decimals")
HAS_STATSMODELS = find_spec("statsmodels") is not None
PYREG = [sys.executable, "-m", "pyreg"]


def regression_rows(n: int, k: int, kind: str, seed: int) -> Iterator[list[float]]:
    """y and k regressors of mixed location and scale. Short decimals have 0 to 4 places."""
    draw = random.Random(f"{seed} {n} {k}")
    shapes = [(draw.uniform(-20, 20), 10 ** draw.uniform(0, 2), draw.gauss(0, 1)) for _ in range(k)]
    for _ in range(n):
        xs = [draw.gauss(centre, spread) for centre, spread, _ in shapes]
        y = sum(x * b / spread for x, (_, spread, b) in zip(xs, shapes)) / math.sqrt(n)
        row = [y + draw.gauss(0, 1), *xs]
        yield row if kind == KINDS[0] else [round(value, draw.randrange(5)) for value in row]


def names(k: int) -> list[str]:
    return ["y", *(f"x{j + 1}" for j in range(k))]


def formula(k: int) -> str:
    return "y ~ " + " + ".join(names(k)[1:])


def write_csv(path: Path, header: Sequence[str], rows: Iterable[Iterable[object]]) -> Path:
    with path.open("w", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(header)
        writer.writerows(rows)
    return path


def best_times(*jobs: Callable[[], object], seconds: float = 2.0) -> list[float]:
    """The least time of each job over at least three rounds. They take turns, to share noise."""
    best, rounds, deadline = [math.inf] * len(jobs), 0, time.perf_counter() + seconds
    while rounds < 3 or time.perf_counter() < deadline:
        for i, job in enumerate(jobs):
            start = time.perf_counter()
            job()
            best[i] = min(best[i], time.perf_counter() - start)
        rounds += 1
    return best


def output_of(command: Sequence[object]) -> str:
    """Run a new process, with bytecode cached as it is in an installed package."""
    environment = {k: v for k, v in os.environ.items() if k != "PYTHONDONTWRITEBYTECODE"}
    words = list(map(str, command))
    return subprocess.run(
        words, cwd=ROOT, env=environment, check=True, capture_output=True, text=True
    ).stdout


def require_agreement(
    mine: Iterable[float], theirs: Iterable[float], tolerance: float = 1e-7
) -> None:
    for a, b in zip(mine, theirs, strict=True):
        if not math.isclose(a, b, rel_tol=tolerance):
            raise SystemExit(f"The answers differ: pyreg has {a}, and its peer {b}.")


def duration(seconds: float) -> str:
    unit, per_second = ("s", 1) if seconds >= 1 else ("ms", 1e3) if seconds >= 1e-4 else ("µs", 1e6)
    return f"{seconds * per_second:.3g} {unit}"


def ratio(mine: float, theirs: float) -> str:
    return f"{float(f'{theirs / mine:.2g}'):g}×"


def beside(mine: float, theirs: float) -> str:
    """A peer's time, and that time over pyreg's."""
    return f"{duration(theirs)} ({ratio(mine, theirs)})"


def with_ratio(mine: float, theirs: float | None = None) -> str:
    """pyreg's time, and any peer's time over it."""
    return duration(mine) if theirs is None else f"{duration(mine)} ({ratio(mine, theirs)})"


def table(title: str, header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    print(f"\n### {title}\n")
    print("|", " | ".join(header), "|\n|" + "---|" * len(header))
    for row in rows:
        print("|", " | ".join(row), "|", flush=True)
