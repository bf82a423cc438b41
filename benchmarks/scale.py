"""A million rows: time and peak memory, alone and with two workers. Needs a Unix system."""

from __future__ import annotations

import json
import sys
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

from . import peers
from .harness import (
    KINDS,
    PYREG,
    duration,
    formula,
    names,
    output_of,
    regression_rows,
    require_agreement,
    table,
    write_csv,
)

ROWS, REGRESSORS = 1_000_000, 10
# A child inherits its parent's peak memory, so a small process of its own starts the job.
MEASURE = (
    "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True);"
    "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
)


def run(scratch: Path, seed: int) -> None:
    header = ["Numbers", "Program", "Time", "Peak memory of a process"]
    table("A million rows of 11 columns", header, rows(scratch, seed))


def rows(scratch: Path, seed: int) -> Iterator[list[str]]:
    for kind in KINDS:
        data = regression_rows(ROWS, REGRESSORS, kind, seed)
        path = write_csv(scratch / "million.csv", names(REGRESSORS), data)
        fit = [*PYREG, "fit", path, formula(REGRESSORS), "--format", "json"]
        alone, *cost = measured(fit)
        yield [kind, "pyreg", *cost]
        shared, *cost = measured([*fit, "--workers", 2])
        if shared != alone:
            raise SystemExit("Two workers gave other bits than one.")
        yield [kind, "pyreg, 2 workers", *cost]
        yield [kind, "pyreg, HC1", *measured([*fit, "--cov", "HC1"])[1:]]
        for name, command in peers.commands(path, REGRESSORS).items():
            output, *cost = measured(command)
            require_agreement(json.loads(alone)["coef"].values(), peers.coefficients(output))
            yield [kind, name, *cost]


def measured(command: Sequence[object]) -> tuple[str, str, str]:
    """The output, the better time of two runs, and the peak memory."""
    times = []
    for _ in range(2):
        start = time.perf_counter()
        output, _, peak = (
            output_of([sys.executable, "-c", MEASURE, *command]).rstrip().rpartition("\n")
        )
        times.append(time.perf_counter() - start)
    megabytes = int(peak) * (1 if sys.platform == "darwin" else 1024) / 1e6
    return output, duration(min(times)), f"{megabytes:.0f} MB"
