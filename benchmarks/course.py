"""The one table of docs/performance.md: what a user waits for, at a course's sizes."""

from __future__ import annotations

import random
import shutil
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from itertools import chain
from pathlib import Path

import pyreg

from . import features, peers, scale, speed
from .features import CENSORED, COUNT, INSTRUMENTED, MODEL, Data
from .harness import (
    HAS_STATSMODELS,
    KINDS,
    PYREG,
    best_times,
    duration,
    formula,
    names,
    output_of,
    ratio,
    regression_rows,
    require_agreement,
    table,
    write_csv,
)

Job = Callable[[], object]


def run(scratch: Path, seed: int) -> None:
    rows = chain(
        from_new_processes(scratch, seed),
        from_lists(seed) if HAS_STATSMODELS else (),
        with_many_levels(seed),
        [separated_logit(seed)],
        million_rows(scratch, seed),
    )
    table("At a course's sizes", ["Job", "Time", "Comparison"], rows)


def beside_peers(name: str, job: Job, others: Mapping[str, Job], seconds: float) -> list[str]:
    mine, *theirs = best_times(job, *others.values(), seconds=seconds)
    cells = [f"{peer} takes {ratio(mine, time)}" for peer, time in zip(others, theirs)]
    return [name, duration(mine), ", ".join(cells)]


def as_multiple(name: str, job: Job, plain_name: str, plain: Job) -> list[str]:
    mine, unit = best_times(job, plain, seconds=1)
    return [name, duration(mine), f"{ratio(unit, mine)} {plain_name}"]


def from_new_processes(scratch: Path, seed: int) -> Iterator[list[str]]:
    def row(name: str, estimator: str, model: str, path: Path, others: dict) -> list[str]:
        b = getattr(pyreg, estimator)(model, path).coef.values()
        for command in others.values():
            require_agreement(b, peers.coefficients(output_of(command)), tolerance=1e-6)
        ours = [*PYREG, "fit" if estimator == "ols" else estimator, path, model]
        jobs = {peer: partial(output_of, command) for peer, command in others.items()}
        return beside_peers(f"New process: {name}", partial(output_of, ours), jobs, seconds=5)

    path = scratch / "course.csv"
    for n, k in (600, 4), (100_000, 10):
        write_csv(path, names(k), regression_rows(n, k, KINDS[0], seed))
        yield row(f"`ols`, {n:,} × {k}", "ols", formula(k), path, peers.commands(path, k))

    data = features.panel(750, seed)
    columns = ["hours", "x", "z", "d"]
    write_csv(path, columns, zip(*(data[name] for name in columns)))
    others = {"R": peers.tobit_in_r(path, CENSORED)} if shutil.which("Rscript") else {}
    yield row("`tobit`, 750 × 3", "tobit", CENSORED, path, others)


def from_lists(seed: int) -> Iterator[list[str]]:
    for n, k in (45, 2), (700, 4), (4000, 5), (1500, 150):
        ours, theirs, _ = speed.p_value_jobs(n, k, KINDS[0], seed)
        yield beside_peers(f"`ols`, {n:,} × {k}", ours, {"statsmodels": theirs}, seconds=2)

    titles = {
        "HC3": "HC3, 1,000 × 3",
        "Newey–West": "HAC, 1,000 × 3",
        "logit": "`logit`, 1,000 × 3",
        "dickey_fuller": "`dickey_fuller`, 1,000 periods",
        "forecast": "`forecast` with its fit, 200 periods",
    }
    by_name = {feature.name: feature for group in features.GROUPS.values() for feature in group()}
    for name, title in titles.items():
        feature = by_name[name]
        data = features.columns_used(features.panel(feature.sizes[0], seed), feature)
        ours, theirs = partial(feature.job, data), partial(features.peer_jobs()[name], data)
        require_agreement(ours(), theirs(), tolerance=1e-5)
        yield beside_peers(title, ours, {"statsmodels": theirs}, seconds=2)


def with_many_levels(seed: int) -> Iterator[list[str]]:
    """Printed results on 5,000 rows with a category of 200 levels."""
    data, model = features.panel(5000, seed), f"{MODEL} + C(firm)"

    def printed(estimator: Callable[..., object], model: str, **options: object) -> Job:
        return lambda: str(estimator(model, data, **options))

    jobs = {
        "HC1": printed(pyreg.ols, model, cov="HC1"),
        "HC3": printed(pyreg.ols, model, cov="HC3"),
        "`iv`": printed(pyreg.iv, f"{INSTRUMENTED} + C(firm)"),
        "`check`": lambda: str(pyreg.check(pyreg.ols(model, data))),
        "`prais_winsten`": printed(pyreg.prais_winsten, model, consecutive=True),
    }
    for name, job in jobs.items():
        yield as_multiple(f"200 levels: {name}", job, "plain `ols`", printed(pyreg.ols, model))

    both = ["firm", "worker"]
    yield as_multiple(
        "200 levels: `poisson`, two factors absorbed",
        printed(pyreg.poisson, COUNT, absorb=both),
        "`ols` with the same absorbed",
        printed(pyreg.ols, COUNT, absorb=both),
    )


def separated_logit(seed: int, n: int = 1000, k: int = 40) -> list[str]:
    draw = random.Random(seed)
    data: Data = {name: [draw.gauss(0, 1) for _ in range(n)] for name in names(k)[1:]}
    mixed = data | {"y": [int(x + draw.gauss(0, 2) > 0) for x in data["x1"]]}
    separated = data | {"y": [int(x > 0) for x in data["x1"]]}

    def refuse() -> None:
        try:
            pyreg.logit(formula(k), separated)
        except pyreg.PyregError:
            return
        raise SystemExit("A separated logit was fitted.")

    name = f"Refusing a separated `logit`, {n:,} × {k}"
    return as_multiple(
        name, refuse, "a fit of that size", lambda: str(pyreg.logit(formula(k), mixed))
    )


def million_rows(scratch: Path, seed: int) -> Iterator[list[str]]:
    fit = scale.fit_command(scale.write_million(scratch, KINDS[0], seed))
    commands = {"`ols`": fit, "2 workers": [*fit, "--workers", 2], "HC1": [*fit, "--cov", "HC1"]}
    for name, (seconds, megabytes, _) in scale.measured(commands, rounds=1).items():
        size = f"{scale.ROWS:,} × {scale.REGRESSORS}"
        yield [f"New process: {name}, {size}", duration(seconds), f"{megabytes:.0f} MB at the peak"]
