"""What should the reader type next? This fit again, with one thing changed."""

from __future__ import annotations

import json
import re
import shlex
import textwrap
from collections.abc import Mapping
from typing import Any

from ..fitting.fit import Fit

_WIDTH = 78  # of a command's line, before the backslash that continues it


def options_of(fit: Fit) -> dict[str, Any]:
    """The keywords that it was given."""
    design, covariance = fit.design, fit.covariance
    options = {
        **fit.own_options,
        "where": design.where.text or None,
        "weights": design.weights,
        "exposure": design.exposure and design.exposure.typed,
        "absorb": design.absorb[0] if len(design.absorb) == 1 else list(design.absorb) or None,
        "entity": design.entity,
        "time": design.time,
        "consecutive": design.consecutive or None,
        "labels": design.labels,
        **covariance.options,
    }
    return {name: value for name, value in options.items() if value is not None}


class Calls:
    """In Python, for a session in which the fit is called `fit` and its table `data`."""

    def __init__(self, fit: Fit) -> None:
        self.fit = fit

    def refit(self, formula: str = "", by: str = "", **changed: Any) -> str:
        """With another formula, another estimator or other options. None drops an option."""
        options = options_of(self.fit)
        if "cov" in changed or "cluster" in changed:
            options |= {"cov": None, "lags": None, "cluster": None}
        return self._run(by or self.fit.function, formula or self.fit.formula, options | changed)

    def without(self, row: int) -> str:
        """Less one of the rows used."""
        rows, where = self.fit.rows.evaluator, self.fit.design.where.text
        condition = f"row() != {rows.first_column.places[rows.kept[row]]}"
        return self.refit(where=f"{where}, {condition}" if where else condition)

    def unit_root(self, series: str) -> str:
        design = self.fit.design
        options = {
            "trend": True,
            "lags": 1,
            "time": design.time,
            "consecutive": design.consecutive or None,
            "where": design.where.text or None,
        }
        return self._run("dickey_fuller", series, options)

    def option(self, name: str) -> str:
        return f"{name}="

    def plot(self, kind: str) -> str:
        return f'pyreg.plot(fit, "{kind}")'

    def table(self, function: str) -> str:
        return f"pyreg.{function}(fit)"

    def _run(self, function: str, formula: str, options: Mapping[str, Any]) -> str:
        arguments = [_literal(formula), "data"]
        arguments += [f"{name}={_literal(v)}" for name, v in options.items() if v is not None]
        first = "fit.family, " if function == "maximum_likelihood" else ""
        return f"pyreg.{function}({first}{', '.join(arguments)})"


class ShellCommands(Calls):
    """The same as commands, on this file and with the flags that it was read with."""

    def __init__(self, fit: Fit, file: str, reading: Mapping[str, Any]) -> None:
        super().__init__(fit)
        self.file, self.reading = file, reading

    def option(self, name: str) -> str:
        return f"--{name}"

    def plot(self, kind: str) -> str:
        command = self._run("plot", self.fit.formula, self._with_model(kind=kind))
        return f"{command} -o {kind}.svg"

    def table(self, function: str) -> str:
        return self._run("check", self.fit.formula, self._with_model(only=function))

    def _with_model(self, **more: str) -> dict[str, Any]:
        """The fit's options, for a command that fits it again by `--model`."""
        model = self.fit.function.replace("_", "-").removeprefix("ols") or None
        return {"model": model, **options_of(self.fit), **more}

    def _run(self, function: str, formula: str, options: Mapping[str, Any]) -> str:
        command = "fit" if function == "ols" else function.replace("_", "-")
        words = ["pyreg", command, self.file, formula]
        for name, value in {**options, **self.reading}.items():
            words += _flags(f"--{name}", value)
        return " ".join(map(_quoted, words))


def folded(command: str) -> list[str]:
    """On lines that fit the page. Python and a shell both drop a backslash that ends a line."""
    if "'" in command:  # except between a shell's single quotes
        return [command]
    *lines, last = textwrap.wrap(
        command, _WIDTH, drop_whitespace=False, break_long_words=False, break_on_hyphens=False
    )
    return [*(line + "\\" for line in lines), last]


def _literal(value: object) -> str:
    return "True" if value is True else json.dumps(value, ensure_ascii=False)


def _flags(flag: str, value: object) -> list[str]:
    if value is None:
        return []
    if value is True:
        return [flag]
    if isinstance(value, dict):
        return _flags(flag, [f"{name}={number}" for name, number in value.items()])
    if isinstance(value, list):
        return [word for item in value for word in _flags(flag, item)]
    # On its own, a value that starts with a dash would be taken for another flag.
    return [f"{flag}={value}"] if str(value).startswith("-") else [flag, str(value)]


def _quoted(text: str) -> str:
    """In double quotes where they are safe, since a line may be continued inside them."""
    quoted = shlex.quote(text)
    return quoted if quoted == text or re.search(r'[`"$!\\]', text) else f'"{text}"'
