"""What should the reader type next? This fit again, with one thing changed."""

from __future__ import annotations

import json
import re
import shlex
from collections.abc import Mapping
from typing import Any

from ..models.linear_fit import LinearFit

WIDTH = 76  # of a command's line, before the mark that continues it


def options_of(fit: LinearFit) -> dict[str, Any]:
    """The keywords with which `ols` made this fit."""
    design, covariance = fit.design, fit.covariance
    options = {
        "where": design.where.text or None,
        "weights": design.weights,
        "absorb": design.absorb[0] if len(design.absorb) == 1 else list(design.absorb) or None,
        "entity": design.entity,
        "time": design.time,
        "labels": design.labels,
        "cluster": design.cluster,
        "cov": None if covariance.name in ("classical", "cluster") else covariance.name,
        "lags": covariance.lags,
    }
    return {name: value for name, value in options.items() if value is not None}


class Python:
    """Calls for a session in which the fit is called `fit` and its table `data`."""

    def __init__(self, fit: LinearFit) -> None:
        self.fit = fit

    def option(self, name: str) -> str:
        return f"{name}="

    def refit(self, formula: str = "", **errors: Any) -> str:
        """With another formula, or another kind of standard errors in place of the fit's own."""
        options = options_of(self.fit)
        if errors:
            options = {k: v for k, v in options.items() if k not in ("cov", "lags", "cluster")}
        return self._fit(formula or self.fit.formula, options | errors)

    def without(self, row: int) -> str:
        """Less one of the rows used."""
        options, rows = options_of(self.fit), self.fit.rows.evaluator
        number = rows.first_column.places[rows.kept[row]]
        where = ", ".join(filter(None, [options.get("where"), f"row() != {number}"]))
        return self._fit(self.fit.formula, options | {"where": where})

    def plot(self, kind: str) -> str:
        return f'pyreg.plot(fit, "{kind}")'

    def call(self, function: str) -> str:
        return f"pyreg.{function}(fit)"

    def _fit(self, formula: str, options: Mapping[str, Any]) -> str:
        keywords = [f"{name}={_literal(value)}" for name, value in options.items()]
        return f"pyreg.ols({', '.join([_literal(formula), 'data', *keywords])})"


class Shell(Python):
    """The same as commands, on this file and with the flags that it was read with."""

    def __init__(self, fit: LinearFit, file: str, reading: Mapping[str, Any]) -> None:
        super().__init__(fit)
        self.file, self.reading = file, reading

    def option(self, name: str) -> str:
        return f"--{name}"

    def plot(self, kind: str) -> str:
        options = {**options_of(self.fit), "kind": kind}
        return f"{self._fit(self.fit.formula, options, 'plot')} -o {kind}.svg"

    def call(self, function: str) -> str:
        return self._fit(self.fit.formula, {**options_of(self.fit), "only": function}, "check")

    def _fit(self, formula: str, options: Mapping[str, Any], command: str = "fit") -> str:
        words = ["pyreg", command, self.file, formula]
        for name, given in {**options, **self.reading}.items():
            for value in given if isinstance(given, list) else [given] * (given is not None):
                words += (
                    [f"--{name}={value}"] if str(value)[:1] == "-" else [f"--{name}", str(value)]
                )
        return " ".join(map(_word, words))


def folded(command: str) -> list[str]:
    """On lines that fit the page and can still be pasted, into Python and a shell alike."""
    if len(command) <= WIDTH or re.search(r"[`'\\]", command):  # a space may be part of a name
        return [command]
    lines = [""]
    for piece in re.split(
        r'(?<=["\]\w],) (?=\w+[=,)])| (?=\+ |--|-o )|(?<![,=]) (?="[^"]*~)', command
    ):
        if lines[-1] and len(lines[-1]) + len(piece) >= WIDTH:
            lines[-1] += "" if lines[-1].endswith(",") else " \\"
            lines.append("   ")
        lines[-1] += f" {piece}" if lines[-1] else piece
    return lines


def _literal(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


def _word(text: str) -> str:
    """In double quotes where they are safe, since a line may be continued inside them."""
    quoted = shlex.quote(text)
    return quoted if quoted == text or re.search(r'[`"$!\\]', text) else f'"{text}"'
