"""A million rows: time and peak memory, alone and with two workers. Needs a Unix system."""

from __future__ import annotations

import json
import sys
import time
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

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


class Run(NamedTuple):
    seconds: float
    megabytes: float
    output: str


def run(scratch: Path, seed: int) -> None:
    header = ["Numbers", "Program", "Time", "Peak memory of a process"]
    table("A million rows of 11 columns", header, rows(scratch, seed))


def rows(scratch: Path, seed: int) -> Iterator[list[str]]:
    for kind in KINDS:
        path = write_million(scratch, kind, seed)
        fit = fit_command(path)
        ours = {"pyreg": fit, "pyreg, 2 workers": [*fit, "--workers", 2]}
        others = peers.commands(path, REGRESSORS)
        results = measured(ours, rounds=5)
        results |= measured({"pyreg, HC1": [*fit, "--cov", "HC1"], **others}, rounds=2)
        alone = results["pyreg"]
        if results["pyreg, 2 workers"].output != alone.output:
            raise SystemExit("Two workers gave other bits than one.")
        for name, (seconds, megabytes, output) in results.items():
            if name in others:
                b = json.loads(alone.output)["coef"].values()
                require_agreement(b, peers.coefficients(output))
            gain = f" ({alone.seconds / seconds:.2f}× one)" * ("workers" in name)
            yield [kind, name, duration(seconds) + gain, f"{megabytes:.0f} MB"]


def write_million(scratch: Path, kind: str, seed: int) -> Path:
    data = regression_rows(ROWS, REGRESSORS, kind, seed)
    return write_csv(scratch / "million.csv", names(REGRESSORS), data)


def fit_command(path: Path) -> list[object]:
    return [*PYREG, "fit", path, formula(REGRESSORS), "--format", "json"]


def measured(commands: Mapping[str, Sequence[object]], rounds: int) -> dict[str, Run]:
    """The quickest run of each command. They take turns, to share noise."""
    runs = [list(map(_run, commands.values())) for _ in range(rounds)]
    return dict(zip(commands, map(min, zip(*runs))))


def _run(command: Sequence[object]) -> Run:
    start = time.perf_counter()
    output, _, peak = output_of([sys.executable, "-c", MEASURE, *command]).rstrip().rpartition("\n")
    megabytes = int(peak) * (1 if sys.platform == "darwin" else 1024) / 1e6
    return Run(time.perf_counter() - start, megabytes, output)
