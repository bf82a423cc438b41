"""How often does `check` doubt an assumption that is true? At the 5% level, about 5% is right.

Each kind of fit is given data whose errors have just the faults that it allows for: unequal
variances for HC, a shared part for clusters, and autocorrelation for Newey-West. Then each
assumption is broken in turn, to see how often `check` finds that out: its power.
"""

from __future__ import annotations

import math
import random
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import pyreg

from .harness import table

SAMPLES, SAMPLES_FOR_POWER = 1000, 200
Data = dict[str, list[Any]]
# The findings that go in each column of the table.
COLUMNS = {
    "Form": ["linearity"],
    "Independence": ["independence"],
    "Variance": ["equal variance", "no overdispersion"],
    "Autocorrelation": ["no autocorrelation"],
    "Normality": ["normality"],
    "Sargan": ["valid instruments"],
    "Hausman": ["need for instruments", "uncorrelated effects"],
}
# How the assumption of each column is broken.
VIOLATIONS: dict[str, dict[str, Any]] = {
    "Form": {"bend": 0.5},
    "Independence": {"shared": True},
    "Variance": {"unequal": True},
    "Autocorrelation": {"rho": 0.5},
    "Normality": {"skewed": True},
    "Sargan": {"leak": 0.5},
    "Hausman": {"confounding": 1.0},
}


def panel(
    draw: random.Random,
    units: int,
    periods: int,
    unequal: bool = False,
    shared: bool = False,
    rho: float = 0.0,
    bend: float = 0.0,
    skewed: bool = False,
    leak: float = 0.0,
    confounding: float = 0.0,
) -> Data:
    """One series if there is one unit. x is skewed, and it persists or is shared where u does.

    `bend` is the coefficient of a z² that the fits leave out, and `leak` that of an instrument.
    `confounding` puts part of the error into the regressors that should be exogenous.
    """
    rows = []
    for g in range(units):
        effect, common_x = (draw.gauss(0, 1), draw.gauss(0, 0.7)) if shared else (0.0, 0.0)
        common_x += confounding * effect
        spread, last_y = 1 / math.sqrt(1 - rho**2), 2.0
        own_x, u = draw.gauss(0, spread), draw.gauss(0, spread)
        for t in range(periods):
            own_x = rho * own_x + draw.gauss(0, 1)
            u = rho * u + (draw.expovariate(1) - 1 if skewed else draw.gauss(0, 1))
            x, z, w = math.exp((common_x + own_x) / 3), draw.gauss(0, 1), draw.randint(1, 9)
            error = effect + u * (x if unequal else 1)
            v, z1, z2 = (draw.gauss(0, 1) for _ in range(3))
            missed = bend * z * z + leak * z1
            last_y = last_y / 2 + x + bend * x**3 + error
            endogenous = z1 + z2 + v + error / 2
            index = x - 1 + z / 2 + effect / 2 + missed
            mean_count = math.exp(1 + index / 2 + (u / 3 if unequal else 0))
            row = {
                **{"g": g, "t": t, "x": x, "z": z, "w": w, "z1": z1, "z2": z2, "e": endogenous},
                "y": 1 + 2 * x + z + missed + error,
                "weighted": 1 + 2 * x + z + missed + error / math.sqrt(w),
                "dynamic": last_y,
                "outcome": 1 + x + endogenous + error,
                "exogenous": z1 + z2 + v + confounding * error / 2,
                "curved": 10 * x**1.5 + 4 * bend * math.sin(3 * x) + error,
                "yes": int(draw.random() < 1 / (1 + math.exp(-index))),
                "count": _poisson(draw, mean_count),
            }
            rows.append({name: round(value, 4) for name, value in row.items()})
    return {name: [row[name] for row in rows] for name in rows[0]}


def _poisson(draw: random.Random, mean: float) -> int:
    count, waited = 0, draw.expovariate(mean)
    while waited < 1:
        count, waited = count + 1, waited + draw.expovariate(mean)
    return count


class Case(NamedTuple):
    name: str
    data: Callable[..., Data]  # from a generator, and any further faults
    fit: Callable[[Data], Any]
    false: tuple[str, ...] = ()  # the columns whose assumption these data really break


def cases() -> Iterator[Case]:
    def rows(units: int, periods: int, **faults: Any) -> Callable[..., Data]:
        return partial(panel, units=units, periods=periods, **faults)

    def ols(formula: str = "y ~ x + z", **options: Any) -> Callable[[Data], Any]:
        return partial(pyreg.ols, formula, **options)

    in_time, dummies = {"entity": "g", "time": "t"}, "y ~ x + z + C(g)"
    variance, serial, grouped = ("Variance",), ("Autocorrelation",), ("Independence",)
    yield Case("Classical, 30 rows", rows(1, 30), ols(time="t"))
    yield Case("Classical, 120 rows", rows(1, 120), ols(time="t"))
    yield Case("Weighted, 40 rows", rows(1, 40), ols("weighted ~ x + z", weights="w", time="t"))
    yield Case("A lag of y, 40 rows", rows(1, 40), ols("dynamic ~ lag(dynamic) + x", time="t"))
    for kind in ("HC0", "HC1", "HC2", "HC3"):
        fit = ols(cov=kind, time="t")
        yield Case(f"{kind}, 40 rows", rows(1, 40, unequal=True), fit, variance)
    yield Case("HAC, 60 rows", rows(1, 60), ols(cov="HAC", time="t"))
    yield Case("HAC, 60 rows, ρ = 0.6", rows(1, 60, rho=0.6), ols(cov="HAC", time="t"), serial)
    yield Case("12 clusters of 5, independent", rows(12, 5), ols(cluster="g", **in_time))
    for units, periods in [(12, 10), (40, 4)]:
        data = rows(units, periods, shared=True)
        yield Case(f"{units} clusters of {periods}", data, ols(cluster="g"), grouped)
    for units, periods in [(20, 3), (20, 6), (12, 10)]:
        data, size = rows(units, periods, shared=True), f"{units} units of {periods}"
        yield Case(f"Absorbed, {size}", data, ols(absorb="g", **in_time))
        yield Case(f"Dummies, {size}", data, ols(dummies, **in_time))
    data = rows(20, 4, shared=True, unequal=True)
    yield Case("Absorbed, HC1, 20 of 4", data, ols(absorb="g", cov="HC1", **in_time), variance)
    yield Case("Dummies, HC1, 20 of 4", data, ols(dummies, cov="HC1", **in_time), variance)
    data, fit = rows(20, 5, shared=True, rho=0.5), ols(absorb=["g", "t"], cluster="g", **in_time)
    yield Case("Two-way, clustered, 20 of 5", data, fit, serial)
    iv = partial(pyreg.iv, "y ~ x + z + [exogenous ~ z1 + z2]")
    yield Case("`iv`, 60 rows", rows(1, 60), iv)
    yield Case("`iv`, HC1, 60 rows", rows(1, 60, unequal=True), partial(iv, cov="HC1"), variance)
    yield Case("`iv`, 12 clusters of 5", rows(12, 5, shared=True), partial(iv, cluster="g"))
    fit = partial(pyreg.random_effects, "y ~ x + z", **in_time)
    yield Case("`random_effects`, 20 of 4", rows(20, 4, shared=True), fit)
    data = rows(30, 4, shared=True, unequal=True)
    yield Case("`random_effects`, clustered, 30 of 4", data, partial(fit, cluster="g"), variance)
    fit = partial(pyreg.prais_winsten, "y ~ x + z", time="t")
    yield Case("`prais_winsten`, 50 rows", rows(1, 50, rho=0.6), fit)
    yield Case("`logit`, 100 rows", rows(1, 100), partial(pyreg.logit, "yes ~ x + z"))
    fit = partial(pyreg.logit, "yes ~ x + z", cluster="g")
    yield Case("`logit`, 20 clusters of 6", rows(20, 6), fit)
    yield Case("`poisson`, 60 rows", rows(1, 60), partial(pyreg.poisson, "count ~ x + z"))
    fit = partial(pyreg.nls, "curved ~ a * x^b", start={"a": 10, "b": 1.5}, time="t")
    yield Case("`nls`, 40 rows", rows(1, 40), fit)


def alarms(case: Case, samples: int, seed: int, **faults: Any) -> dict[str, float]:
    """For each column that was tested, the share of the samples in which a test rejected."""
    draw, tested, rejected = random.Random(f"{seed} {case.name}"), Counter[str](), Counter[str]()
    for _ in range(samples):
        findings = pyreg.check(case.fit(case.data(draw, **faults))).findings
        for column, names in COLUMNS.items():
            tests = [test for name in names if name in findings for test in findings[name].tests]
            if tests:
                tested[column] += 1
                rejected[column] += any(test.rejects for test in tests)
    return {column: rejected[column] / count for column, count in tested.items()}


def false_alarms(case: Case, samples: int, seed: int) -> list[str]:
    shares = alarms(case, samples, seed)
    true = {column: share for column, share in shares.items() if column not in case.false}
    return [case.name, *(f"{100 * true[c]:.1f}" if c in true else "-" for c in COLUMNS)]


def power(case: Case, samples: int, seed: int) -> list[str]:
    cells, tested = [case.name], alarms(case, 1, seed)
    for column, faults in VIOLATIONS.items():
        shares = alarms(case, samples, seed, **faults) if column in tested else {}
        cells.append(f"{100 * shares[column]:.0f}" if shares else "-")
    return cells


def run(scratch: Path, seed: int) -> None:
    title = f"False alarms in {SAMPLES:,} samples, in percent"
    table(title, ["Fit", *COLUMNS], (false_alarms(case, SAMPLES, seed) for case in cases()))
    title = f"Power in {SAMPLES_FOR_POWER:,} samples, in percent"
    table(title, ["Fit", *COLUMNS], (power(case, SAMPLES_FOR_POWER, seed) for case in cases()))
