"""Every other feature, at a usual size and ten times that, through Python and the command line."""

from __future__ import annotations

import math
import random
import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import pyreg

from .harness import (
    HAS_STATSMODELS,
    PYREG,
    best_times,
    duration,
    output_of,
    require_agreement,
    table,
    with_ratio,
    write_csv,
)

SIZES = (1_000, 10_000)
MOST_ROWS_FOR_A_PEER = 10_000  # beyond which its dense dummies are slow to time
MODEL, CURVE, INSTRUMENTED = "y ~ x + z + d", "q ~ a * x^b", "y ~ x + d + [s ~ z]"
BINARY, COUNT, CENSORED = "yes ~ x + z + d", "count ~ x + z + d", "hours ~ x + z + d"
AUTOREGRESSION = "y ~ lag(y, 1:2)"
Data = dict[str, list[Any]]


class Feature(NamedTuple):
    """`job` gives the numbers that a peer must match. `command` lacks the file."""

    name: str
    job: Callable[[Data], Any]
    command: Sequence[str] = ()
    sizes: Sequence[int] = SIZES


def run(scratch: Path, seed: int) -> None:
    peers = peer_jobs() if HAS_STATSMODELS else {}
    header = ["", "Rows", "Python", "with 10× the rows", "Command", "with 10× the rows"]
    for title, features in GROUPS.items():
        table(title, header, (row(f, peers.get(f.name), scratch, seed) for f in features()))


def peer_jobs() -> dict[str, Callable[[Data], Any]]:
    from . import peer_features

    return peer_features.peer_jobs(MODEL, INSTRUMENTED, BINARY, COUNT)


def panel(n: int, seed: int) -> Data:
    """Entities of 5 periods, with short decimals and full floats side by side."""
    draw = random.Random(f"{seed} {n}")
    data: Data = {"id": [i // 5 for i in range(n)], "t": [2000 + i % 5 for i in range(n)]}
    data["x"] = [round(draw.lognormvariate(2, 0.5), draw.randrange(1, 4)) for _ in range(n)]
    data["z"] = [draw.gauss(0, 1) for _ in range(n)]
    for name, levels in {"d": 2, "g": 20, "firm": 200, "worker": 200}.items():
        data[name] = [draw.randrange(levels) for _ in range(n)]
    data["w"] = [draw.randrange(1, 50) for _ in range(n)]
    data["y"] = [
        x / 2 + z + math.sin(entity) + draw.gauss(0, 1)
        for entity, x, z in zip(data["id"], data["x"], data["z"])
    ]
    data["q"] = [round(2 * x**0.6 * draw.lognormvariate(0, 0.1), 3) for x in data["x"]]
    data["s"] = [round(z + draw.gauss(0, 1), 2) for z in data["z"]]
    data["yes"] = [int(y + draw.gauss(0, 3) > 4) for y in data["y"]]
    data["count"] = [int(draw.expovariate(1) * math.exp(z / 2)) for z in data["z"]]
    data["hours"] = [round(max(0, y - 3), 2) for y in data["y"]]
    data["period"] = list(range(n))
    return data


def columns_used(data: Data, feature: Feature) -> Data:
    """A peer makes a DataFrame of all it is given, so it is given only what it needs."""
    words = set(re.findall(r"\w+", " ".join(feature.command) or MODEL))
    return {name: values for name, values in data.items() if name in words}


def row(feature: Feature, peer: Any, scratch: Path, seed: int) -> list[str]:
    in_python, as_command = [], []
    for n in feature.sizes:
        data = columns_used(panel(n, seed), feature)
        jobs = [partial(job, data) for job in (feature.job, peer) if job]
        if peer and n > MOST_ROWS_FOR_A_PEER:
            jobs.pop()
        elif peer:
            require_agreement(*(job() for job in jobs), tolerance=1e-5)
        in_python.append(with_ratio(*best_times(*jobs, seconds=0.5)))
        if feature.command:
            path = write_csv(scratch / "features.csv", list(data), zip(*data.values()))
            words = [*PYREG, feature.command[0], path, *feature.command[1:]]
            as_command.append(duration(*best_times(partial(output_of, words), seconds=0)))
    return [feature.name, f"{feature.sizes[0]:,}", *in_python, *(as_command or ["", ""])]


def fitting(name: str, estimator: str, formula: str, **options: Any) -> Feature:
    def standard_errors(data: Data) -> list[float]:
        return list(getattr(pyreg, estimator)(formula, data, **options).se.values())

    command = ["fit" if estimator == "ols" else estimator.replace("_", "-"), formula]
    for option, value in options.items():
        text = ",".join(value) if isinstance(value, list) else str(value)
        command += [f"--{option}"] if value is True else [f"--{option}", text]
    return Feature(name, standard_errors, command)


def estimators() -> Iterator[Feature]:
    yield fitting("Weights", "ols", MODEL, weights="w")
    yield fitting("HC1", "ols", MODEL, cov="HC1")
    yield fitting("HC3", "ols", MODEL, cov="HC3")
    yield fitting("Clustered", "ols", MODEL, cluster="id")
    yield fitting("Newey–West", "ols", MODEL, cov="HAC", lags=4, consecutive=True)
    yield fitting("20 categories, logs", "ols", "log(q) ~ log(x) + C(g)")
    yield fitting("Fixed effects", "ols", MODEL, absorb="id")
    yield fitting("Two-way effects", "ols", MODEL, absorb=["id", "t"])
    yield fitting("Lags in a panel", "ols", "diff(y) ~ diff(x) + lag(z)", entity="id", time="t")
    wide = (5_000, 50_000)
    two_way = fitting("Two absorbed factors of 200 levels", "ols", MODEL, absorb=["firm", "worker"])
    yield two_way._replace(sizes=wide)
    yield fitting("HC3 with 200 dummies", "ols", f"{MODEL} + C(firm)", cov="HC3")._replace(
        sizes=wide
    )
    yield fitting("iv", "iv", INSTRUMENTED)
    yield fitting("random_effects", "random_effects", MODEL, entity="id", time="t")
    yield fitting("prais_winsten", "prais_winsten", MODEL, consecutive=True)
    yield fitting("logit", "logit", BINARY)
    # statsmodels' probit has other standard errors, from the observed information.
    probit = fitting("probit", "probit", BINARY)
    yield probit._replace(job=lambda data: pyreg.probit(BINARY, data).coef.values())
    yield fitting("poisson", "poisson", COUNT)
    yield fitting("poisson, with exposure", "poisson", COUNT, exposure="w")
    yield fitting("tobit", "tobit", CENSORED)
    yield Feature(
        "nls",
        lambda data: pyreg.nls(CURVE, data, {"a": 1, "b": 1}).coef.values(),
        ["nls", CURVE, "--start", "a=1,b=1"],
    )


def tests() -> Iterator[Feature]:
    def statistic(name: str, data: Data) -> list[float]:
        return [getattr(pyreg, name)(pyreg.ols(MODEL, data)).statistic]

    def only(name: str) -> list[str]:
        return ["check", MODEL, "--only", name.replace("_", "-")]

    for name in ("reset", "breusch_pagan", "white", "durbin_watson", "breusch_godfrey"):
        yield Feature(name, partial(statistic, name), only(name))
    yield Feature("jarque_bera", partial(statistic, "jarque_bera"), only("jarque_bera"))
    shapiro = partial(statistic, "shapiro_wilk")
    yield Feature("shapiro_wilk", shapiro, only("shapiro_wilk"), sizes=(500, 5_000))
    yield Feature("vif", lambda data: pyreg.vif(pyreg.ols(MODEL, data)).values(), only("vif"))
    yield Feature(
        "influence",
        lambda data: pyreg.influence(pyreg.ols(MODEL, data)).cooks_distance,
        only("influence"),
    )


def time_series() -> Iterator[Feature]:
    def fit(data: Data, model: str = AUTOREGRESSION) -> pyreg.Fit:
        return pyreg.ols(model, data, consecutive=True)

    def backtest(data: Data) -> str:
        return str(pyreg.backtest(fit(data), f"period >= {len(data['y']) - 20}"))

    periods, searched = (200, 2_000), "y ~ lag(y, 1:p)"
    yield Feature(
        "forecast",
        lambda data: pyreg.forecast(fit(data), 8).predicted,
        ["forecast", AUTOREGRESSION, "--steps", "8", "--consecutive"],
        periods,
    )
    yield Feature(
        "backtest of the last 20 periods",
        backtest,
        ["backtest", AUTOREGRESSION, "period >= max(period) - 19", "--consecutive"],
        periods,
    )
    yield Feature(
        "choose_lags",
        lambda data: str(pyreg.choose_lags(searched, data, consecutive=True)),
        ["choose-lags", searched, "--consecutive"],
        periods,
    )
    yield Feature(
        "engle_granger",
        lambda data: [pyreg.engle_granger(fit(data, "y ~ x"), lags=2).statistic],
        ["engle-granger", "y ~ x", "--lags", "2", "--consecutive"],
        periods,
    )
    yield Feature(
        "dickey_fuller",
        lambda data: [pyreg.dickey_fuller("y", data, lags=2, consecutive=True).statistic],
        ["dickey-fuller", "y", "--lags", "2", "--consecutive"],
    )


def lessons() -> Iterator[Feature]:
    def printed(name: str, data: Data) -> str:
        return getattr(pyreg, name)(pyreg.ols(MODEL, data)).to_html()

    def marginal_effects(data: Data) -> list[float]:
        return [pyreg.marginal_effects(pyreg.logit(BINARY, data))["x"].se]

    def simulated(data: Data) -> list[float]:
        return [pyreg.simulate(pyreg.ols(MODEL, data), samples=200).samples]

    def intervals(data: Data) -> list[float]:
        return [low for low, _ in pyreg.ols(MODEL, data).interval(data, "prediction")]

    variables = ["y", "x", "z", "d"]
    yield Feature(
        "describe",
        lambda data: [column.stdev for column in pyreg.describe(data).values()],
        ["describe", *variables],
    )
    yield Feature(
        "correlations",
        lambda data: [pyreg.correlations(data, variables)["y"]["x"]],
        ["correlations", *variables],
    )
    yield Feature("derive", lambda data: pyreg.derive(data, r="y / x"), ["derive", "r = y / x"])
    yield Feature("augment", lambda data: pyreg.augment(pyreg.ols(MODEL, data)), ["augment", MODEL])
    yield Feature("Prediction intervals, every row", intervals)
    yield Feature("marginal_effects", marginal_effects, ["logit", BINARY, "--marginal-effects"])
    yield Feature(
        "marginal_effects of a tobit",
        lambda data: str(pyreg.marginal_effects(pyreg.tobit(CENSORED, data))),
        ["tobit", CENSORED, "--marginal-effects"],
    )
    yield Feature(
        "change",
        lambda data: str(pyreg.change(pyreg.ols(MODEL, data), {"x": 1})),
        ["change", MODEL, "x=1"],
    )
    for name in ("explain", "interpret", "check", "plot", "report"):
        yield Feature(name, partial(printed, name), [name, MODEL])
    yield Feature("simulate, 200 samples", simulated, ["simulate", MODEL, "--samples", "200"])


GROUPS = {
    "Estimators": estimators,
    "Tests": tests,
    "Time series": time_series,
    "Data and lessons": lessons,
}
