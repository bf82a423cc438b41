"""A plain fit: from a new process, from lists, and one tail probability."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import pyreg

from . import peers
from .harness import (
    HAS_STATSMODELS,
    KINDS,
    PYREG,
    beside,
    best_times,
    duration,
    formula,
    names,
    output_of,
    regression_rows,
    require_agreement,
    table,
    write_csv,
)


def run(scratch: Path, seed: int) -> None:
    header = ["Rows × regressors", "Numbers", "pyreg"]
    table(
        "A new process, from a CSV file to a printed table",
        [*header, *peers.NAMES],
        from_files(scratch, seed),
    )
    if HAS_STATSMODELS:
        table(
            "From lists to p-values",
            [*header, "`smf.ols` on a DataFrame of them", "`smf.ols` on the lists"],
            from_lists(seed),
        )
        table("One t tail probability", ["df", "pyreg", "`scipy.stats.t.sf`"], tails())


def from_files(scratch: Path, seed: int) -> Iterator[list[str]]:
    for n, k in (600, 4), (100_000, 10):
        for kind in KINDS:
            path = write_csv(scratch / "speed.csv", names(k), regression_rows(n, k, kind, seed))
            others, b = peers.commands(path, k), pyreg.ols(formula(k), path).coef.values()
            for command in others.values():
                require_agreement(b, peers.coefficients(output_of(command)))
            commands = [[*PYREG, "fit", path, formula(k)], *others.values()]
            mine, *theirs = best_times(*(partial(output_of, c) for c in commands), seconds=8)
            cells = {name: beside(mine, time) for name, time in zip(others, theirs)}
            yield [
                f"{n:,} × {k}",
                kind,
                duration(mine),
                *(cells.get(name, "-") for name in peers.NAMES),
            ]


def from_lists(seed: int) -> Iterator[list[str]]:
    for n, k in (45, 2), (700, 4), (4000, 5), (100_000, 10), (1500, 150):
        for kind in KINDS:
            mine, *routes = best_times(*p_value_jobs(n, k, kind, seed))
            yield [f"{n:,} × {k}", kind, duration(mine), *(beside(mine, time) for time in routes)]


def p_value_jobs(n: int, k: int, kind: str, seed: int) -> list[Callable[[], list[float]]]:
    """pyreg on lists, statsmodels on a DataFrame made of them, and statsmodels on the lists."""
    import pandas
    import statsmodels.formula.api as smf

    def ours(model: str, data: dict[str, list[float]]) -> list[float]:
        return list(pyreg.ols(model, data).p.values())

    def theirs(model: str, data: dict[str, list[float]]) -> list[float]:
        return list(smf.ols(model, data).fit().pvalues)

    def theirs_by_frame(model: str, data: dict[str, list[float]]) -> list[float]:
        return theirs(model, pandas.DataFrame(data))

    data = dict(zip(names(k), map(list, zip(*regression_rows(n, k, kind, seed)))))
    jobs = [partial(job, formula(k), data) for job in (ours, theirs_by_frame, theirs)]
    require_agreement(jobs[0](), jobs[1](), tolerance=1e-6)
    return jobs


def tails() -> Iterator[list[str]]:
    from scipy.stats import t

    points = [0.05 * i for i in range(1, 101)]
    for df in 5, 60, 1000:
        jobs = (
            lambda df=df: [pyreg.StudentT(df).sf(x) for x in points],
            lambda df=df: [t.sf(x, df) for x in points],
        )
        require_agreement(*(job() for job in jobs), tolerance=1e-11)
        mine, peer = (time / len(points) for time in best_times(*jobs, seconds=1))
        yield [f"{df:,}", duration(mine), beside(mine, peer)]
