"""The same job for each peer that is installed: a new process reads a CSV and prints the table."""

from __future__ import annotations

import shutil
import sys
from pathlib import Path

from .harness import HAS_STATSMODELS, formula, names

NAMES = ("statsmodels", "R", "gretl")


def commands(path: Path, k: int) -> dict[str, list[object]]:
    """Each ends its output with a line of the coefficients, for the check that all agree."""
    found: dict[str, list[object]] = {}
    if HAS_STATSMODELS:
        code = (
            "import sys, pandas, statsmodels.formula.api as smf\n"
            "fit = smf.ols(sys.argv[2], pandas.read_csv(sys.argv[1])).fit()\n"
            "print(fit.summary()); print('coef', *fit.params)"
        )
        found["statsmodels"] = [sys.executable, "-c", code, path, formula(k)]
    if shutil.which("Rscript"):
        code = (
            f"fit <- lm({formula(k)}, read.csv(commandArgs(TRUE)[1])); print(summary(fit));"
            "cat('coef', format(coef(fit), digits = 15), fill = 9999)"
        )
        found["R"] = ["Rscript", "-e", code, path]
    if shutil.which("gretlcli"):
        script = path.with_suffix(".inp")
        script.write_text(
            f'set verbose off\nopen "{path}" --quiet\nols y const {" ".join(names(k)[1:])}\n'
            'printf "coef %24.15g\\n", $coeff\'\n'
        )
        found["gretl"] = ["gretlcli", "-b", script]
    return found


def tobit_in_r(path: Path, model: str) -> list[object]:
    """`AER::tobit` is a wrapper of this call, and would add the time to load AER."""
    response, terms = model.split(" ~ ")
    code = (
        f"library(survival); fit <- survreg(Surv({response}, {response} > 0, type = 'left') ~ "
        f"{terms}, read.csv(commandArgs(TRUE)[1]), dist = 'gaussian'); print(summary(fit));"
        "cat('coef', format(coef(fit), digits = 15), fill = 9999)"
    )
    return ["Rscript", "-e", code, path]


def coefficients(output: str) -> list[float]:
    line = [line for line in output.splitlines() if line.startswith("coef ")][-1]
    return list(map(float, line.split()[1:]))
