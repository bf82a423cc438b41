"""Correct digits on NIST's linear and ANOVA sets, beside statsmodels and R."""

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

from .harness import HAS_STATSMODELS, ROOT, output_of, table

NIST = ROOT.parent / "shared" / "reference" / "nist"
Answer = tuple[Sequence[float], float]  # the coefficients, and F


def run(scratch: Path, seed: int) -> None:
    if not NIST.is_dir():
        print("\nNo accuracy table: NIST's sets (../shared/reference/nist) are not here.")
        return
    programs: dict[str, Callable[[str, Path], Answer]] = {"pyreg": with_pyreg}
    if HAS_STATSMODELS:
        programs["statsmodels"] = with_statsmodels
    if shutil.which("Rscript"):
        programs["R"] = with_r
    for kind, title in ("linear", "the worst coefficient"), ("anova", "F"):
        table(f"Correct digits of {title}", ["Set", *programs], rows(kind, list(programs.values())))


def rows(kind: str, programs: Sequence[Callable[[str, Path], Answer]]) -> Iterator[list[str]]:
    for name, certified in sorted(json.loads((NIST / kind / "certified.json").read_text()).items()):
        model = certified.get("formula", "y ~ C(group)")
        answers = [program(model, NIST / kind / f"{name}.csv") for program in programs]
        if kind == "linear":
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
