"""Every other feature, at a usual size and ten times that, through Python and the command line."""

from __future__ import annotations

import math
import random
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import pyreg

from .harness import (
    HAS_STATSMODELS,
    PYREG,
    beside,
    best_times,
    duration,
    output_of,
    require_agreement,
    table,
    write_csv,
)

SIZES = (1_000, 10_000)
MODEL, CURVE = "y ~ x + z + d", "q ~ a * x^b"
Data = dict[str, list[Any]]
Job = Callable[[Data], Any]

ESTIMATORS: dict[str, tuple[str, dict[str, Any]]] = {
    "Weights": (MODEL, {"weights": "w"}),
    "HC1": (MODEL, {"cov": "HC1"}),
    "HC3": (MODEL, {"cov": "HC3"}),
    "Clustered": (MODEL, {"cluster": "id"}),
    "Newey-West": (MODEL, {"cov": "HAC", "lags": 4}),
    "20 categories, logs": ("log(q) ~ log(x) + C(g)", {}),
    "Fixed effects": (MODEL, {"absorb": "id"}),
    "Two-way effects": (MODEL, {"absorb": "id,t"}),
    "Lags in a panel": ("diff(y) ~ diff(x) + lag(z)", {"entity": "id", "time": "t"}),
}
OF_A_FIT = (
    *("reset", "durbin_watson", "breusch_godfrey", "breusch_pagan", "white", "jarque_bera"),
    *("shapiro_wilk", "vif", "influence", "check", "explain", "interpret", "plot", "report"),
)
COMMANDS = ("check", "explain", "interpret", "plot", "report")


def run(scratch: Path, seed: int) -> None:
    header = [f"{who}, {n:,} rows" for who in ("Python", "Peer", "Command") for n in SIZES]
    table("Features, each including its fit", ["Feature", *header], rows(scratch, seed))


def panel(n: int, seed: int) -> Data:
    """Entities of 5 periods, with short decimals and full floats side by side."""
    draw = random.Random(f"{seed} {n}")
    data: Data = {"id": [i // 5 for i in range(n)], "t": [2000 + i % 5 for i in range(n)]}
    data["x"] = [round(draw.lognormvariate(2, 0.5), draw.randrange(1, 4)) for _ in range(n)]
    data["z"] = [draw.gauss(0, 1) for _ in range(n)]
    data["d"], data["g"], data["w"] = (
        [draw.randrange(*r) for _ in range(n)] for r in [(2,), (20,), (1, 50)]
    )
    data["y"] = [
        x / 2 + z + math.sin(i // 5) + draw.gauss(0, 1)
        for i, (x, z) in enumerate(zip(data["x"], data["z"]))
    ]
    data["q"] = [round(2 * x**0.6 * draw.lognormvariate(0, 0.1), 3) for x in data["x"]]
    return data


def features() -> Iterator[tuple[str, Job, list[object]]]:
    """Each feature's name, its work in Python, and its command (if any) without the file."""
    for name, (model, options) in ESTIMATORS.items():
        flags = [word for option, value in options.items() for word in (f"--{option}", value)]
        keywords = {k: v.split(",") if k == "absorb" else v for k, v in options.items()}
        yield name, partial(standard_errors, model, keywords), ["fit", model, *flags]
    start = {"a": 1, "b": 1}
    yield (
        "nls",
        lambda data: pyreg.nls(CURVE, data, start).coef.values(),
        ["nls", CURVE, "--start", "a=1,b=1"],
    )
    yield "describe", pyreg.describe, ["describe"]
    yield (
        "Prediction intervals, every row",
        lambda data: pyreg.ols(MODEL, data).interval(data, "prediction"),
        [],
    )
    for name in OF_A_FIT:
        yield name, partial(of_a_fit, name), [name, MODEL] if name in COMMANDS else []
    yield (
        "simulate, 100 samples",
        lambda data: pyreg.simulate(pyreg.ols(MODEL, data), samples=100),
        [],
    )


def standard_errors(model: str, options: dict[str, Any], data: Data) -> list[float]:
    return list(pyreg.ols(model, data, **options).se.values())


def of_a_fit(name: str, data: Data) -> list[float]:
    result = getattr(pyreg, name)(pyreg.ols(MODEL, data))
    if isinstance(result, pyreg.Test):
        return [result.statistic]
    result.to_html()
    return list(getattr(result, "cooks_distance", ())) or (
        list(result.values()) if name == "vif" else []
    )


def peers() -> dict[str, Job]:
    """The same numbers from statsmodels or scipy, where they have them."""
    import pandas
    import statsmodels.formula.api as smf
    from scipy import optimize, stats
    from statsmodels.stats import diagnostic, outliers_influence, stattools

    warnings.simplefilter("ignore")

    def fit(data: Data, **options: Any) -> Any:
        return smf.ols(MODEL, pandas.DataFrame(data)).fit(**options)

    def on_residuals(test: Callable[..., Any]) -> Job:
        return lambda data: test((found := fit(data)).resid, found.model.exog)[:1]

    return {
        "Weights": lambda data: smf.wls(MODEL, pandas.DataFrame(data), weights=data["w"]).fit().bse,
        "HC1": lambda data: fit(data, cov_type="HC1").bse,
        "HC3": lambda data: fit(data, cov_type="HC3").bse,
        "Clustered": lambda data: (
            fit(data, cov_type="cluster", cov_kwds={"groups": data["id"]}).bse
        ),
        "Newey-West": lambda data: fit(data, cov_type="HAC", cov_kwds={"maxlags": 4}).bse,
        "nls": lambda data: optimize.curve_fit(
            lambda x, a, b: a * x**b, data["x"], data["q"], [1, 1]
        )[0],
        "reset": lambda data: [diagnostic.linear_reset(fit(data), 3, use_f=True).statistic],
        "durbin_watson": lambda data: [stattools.durbin_watson(fit(data).resid)],
        "breusch_godfrey": lambda data: [
            next(iter(diagnostic.acorr_breusch_godfrey(fit(data), 1)))
        ],
        "breusch_pagan": on_residuals(diagnostic.het_breuschpagan),
        "white": on_residuals(diagnostic.het_white),
        "jarque_bera": lambda data: stattools.jarque_bera(fit(data).resid)[:1],
        "shapiro_wilk": lambda data: stats.shapiro(fit(data).resid)[:1],
        "vif": lambda data: list(
            map(
                partial(outliers_influence.variance_inflation_factor, fit(data).model.exog),
                (1, 2, 3),
            )
        ),
        "influence": lambda data: fit(data).get_influence().cooks_distance[0],
    }


def rows(scratch: Path, seed: int) -> Iterator[list[str]]:
    tables, others = [panel(n, seed) for n in SIZES], peers() if HAS_STATSMODELS else {}
    paths = [write_csv(scratch / f"{len(t['y'])}.csv", list(t), zip(*t.values())) for t in tables]
    for name, job, command in features():
        ours, theirs, commands = [], [], []
        for data, path in zip(tables, paths):
            if name == "shapiro_wilk":  # it is defined up to 5,000 rows
                data = {column: values[: len(values) // 2] for column, values in data.items()}
            jobs = [partial(work, data) for work in (job, others.get(name)) if work]
            if name in others:
                require_agreement(*(work() for work in jobs), tolerance=1e-5)
            mine, *peer = best_times(*jobs, seconds=0.2)
            ours.append(duration(mine))
            theirs.append(beside(mine, *peer) if peer else "-")
            words = [*PYREG, *command[:1], path, *command[1:]]
            commands.append(
                duration(*best_times(partial(output_of, words), seconds=0)) if command else "-"
            )
        yield [name + " (half the rows)" * (name == "shapiro_wilk"), *ours, *theirs, *commands]
