"""Correct digits on NIST's linear and ANOVA sets, beside statsmodels and R.

The folder of sets has linear/ and anova/, each with a NAME.csv for every set and a certified.json.
That maps a linear set's name to its "formula" and its "coef", a list of strings. It maps an ANOVA
set's name to its "f"; the columns of those sets are y and group.
"""

from __future__ import annotations

import json
import math
import re
import shutil
import warnings
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from pathlib import Path

import pyreg

from .harness import HAS_STATSMODELS, output_of, table

Answer = tuple[Sequence[float], float]  # the coefficients, and F


def run(nist: Path | None) -> None:
    if nist is None:
        print("\nNo accuracy table: give the folder of NIST's sets with --nist.")
        return
    programs: dict[str, Callable[[str, Path], Answer]] = {"pyreg": with_pyreg}
    if HAS_STATSMODELS:
        programs["statsmodels"] = with_statsmodels
    if shutil.which("Rscript"):
        programs["R"] = with_r
    for kind, title in ("linear", "the worst coefficient"), ("anova", "F"):
        scores = rows(nist / kind, list(programs.values()))
        table(f"Correct digits of {title}", ["Set", *programs], scores)


def rows(folder: Path, programs: Sequence[Callable[[str, Path], Answer]]) -> Iterator[list[str]]:
    for name, certified in sorted(json.loads((folder / "certified.json").read_text()).items()):
        model = certified.get("formula", "y ~ C(group)")
        answers = [program(model, folder / f"{name}.csv") for program in programs]
        if "coef" in certified:
            scores = [min(map(digits, b, certified["coef"])) for b, _ in answers]
        else:
            scores = [digits(f, certified["f"]) for _, f in answers]
        yield [name, *(f"{score:.1f}" for score in scores)]


def digits(value: float, certified: str) -> float:
    """The log relative error, from 0 (none, or a dropped term) to the 15 that are certified."""
    if not math.isfinite(value):
        return 0
    error = abs(Fraction(value) / Fraction(certified) - 1)
    return max(0, -math.log10(max(error, 1e-15)))


def with_pyreg(model: str, path: Path) -> Answer:
    fit = pyreg.ols(model, path)
    return list(fit.coef.values()), fit.f


def with_statsmodels(model: str, path: Path) -> Answer:
    import pandas
    import statsmodels.formula.api as smf

    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        data = pandas.read_csv(path, float_precision="round_trip")
        fit = smf.ols(model.replace("^", "**"), data).fit()
        return list(fit.params), float(fit.fvalue)


def with_r(model: str, path: Path) -> Answer:
    model = re.sub(r"\bC\(", "factor(", model)
    code = (
        f"fit <- lm({model}, read.csv(commandArgs(TRUE)[1]));"
        "cat(sprintf('%.17g', c(coef(fit), summary(fit)$fstatistic[1])))"
    )
    *b, f = map(float, output_of(["Rscript", "-e", code, path]).replace("NA", "nan").split())
    return b, f
