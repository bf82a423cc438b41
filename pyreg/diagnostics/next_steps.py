"""What should the reader type next? This fit again, with another option or another formula."""

from __future__ import annotations

import json
import re
import shlex
import textwrap
from collections import Counter
from collections.abc import Mapping
from typing import Any

from ..fitting.fit import Fit
from ..fitting.on_rows import regress_sample
from ..fitting.options import ROW_OPTIONS
from ..fitting.working_regression import WorkingRegression
from ..formula.design import columns_in
from ..formula.expression import Node, Parser
from ..formula.sample import Sample
from ..methods.serial_correlation import rho_hat
from ..numeric.column import Column
from ..numeric.products import ONE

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
        rows = {name: value for name, value in options_of(self.fit).items() if name in ROW_OPTIONS}
        return self._run("dickey_fuller", series, {"trend": True, "lags": 1, **rows})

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


_TRENDING_R2 = 0.5  # of a series on time
_WANDERING_RHO = 0.9  # of a series' deviations from its mean
_FEWEST_AMOUNTS = 20  # distinct values; a variable with fewer is more likely a count or a score


def in_logs(subject: WorkingRegression) -> str:
    """The formula with the response and the regressors that are amounts in logs; or nothing."""
    formula = subject.design.formula
    if formula.response.op != "name" or not _is_amount(subject.fit.sample.y):
        return ""
    uses, amounts = Counter(columns_in(formula.nodes)), {formula.response.typed}
    for factor, x in _simple_terms(subject).items():
        if factor.op == "name" and uses[factor.value] == 1 and _is_amount(x):
            amounts.add(factor.typed)
    parser = Parser(formula.text)
    text = parser.text
    for token in reversed(parser.tokens):  # from the end, so that earlier positions stay true
        is_call = text[token.end :].lstrip().startswith("(")
        if token.kind == "name" and token.text.strip("`") in amounts and not is_call:
            text = f"{text[: token.start]}log({token.text}){text[token.end :]}"
    return text


def with_square(subject: WorkingRegression) -> str:
    """The formula with the square of the regressor that the residuals bend along; or nothing."""
    formula, e, bends = subject.design.formula, subject.residuals, {}
    squared = {factor.args[0].key for factor in formula.factors if factor.op == "^"}
    for factor, x in _simple_terms(subject).items():
        if _spelt(factor) and factor.key not in squared and len(set(x.numerators)) > 2:
            parabola = Sample(e, {ONE: Column.constant(1, len(x)), "x": x, "x²": x * x})
            bends[_spelt(factor)] = regress_sample(parabola, drop_redundant=True).regression.r2
    return f"{formula.text} + {max(bends, key=bends.__getitem__)}^2" if bends else ""


def drifting_series(subject: WorkingRegression) -> list[str]:
    """The response and those regressors that trend or wander, if it and one of them do."""
    response, names = subject.design.formula.response, []
    if _drifts(subject.fit.sample.y, subject):
        for factor, x in _simple_terms(subject).items():
            if _spelt(factor) and _drifts(x, subject) and _r2_on_time(x, subject) < 1:
                names.append(_spelt(factor))
    return [_spelt(response) or response.typed, *names] if names else []


def has_trend(subject: WorkingRegression) -> bool:
    """Whether a regressor is time itself, as trend() and the year are."""
    return any(_r2_on_time(x, subject) == 1 for x in _simple_terms(subject).values())


def _drifts(x: Column, subject: WorkingRegression) -> bool:
    if _r2_on_time(x, subject) > _TRENDING_R2:
        return True
    deviations = x - x.mean()
    has_slope = any(deviations.numerators[before] for _, before in subject.timeline.pairs)
    return has_slope and rho_hat(deviations, subject.timeline.pairs) > _WANDERING_RHO


def _r2_on_time(x: Column, subject: WorkingRegression) -> float:
    time = Column([period for _, period in subject.fit.sample.stamps])
    return regress_sample(Sample(x, {ONE: Column.constant(1, len(x)), "time": time})).regression.r2


def _simple_terms(subject: WorkingRegression) -> dict[Node, Column]:
    """The columns of the terms that are neither categories nor interactions."""
    simple = (x for x in subject.fit.regressors if len(x.term.factors) == 1 and not x.levels)
    return {x.term.factors[0]: subject.X[x.key] for x in simple}


def _is_amount(x: Column) -> bool:
    """Positive, and neither a small count, a trend nor as narrow in range as years are."""
    values = set(x.numerators)
    if len(values) <= min(_FEWEST_AMOUNTS, len(x) // 2):
        return False
    counts_by_ones = x.denominator == 1 and max(values) - min(values) < len(values)
    return 0 < 2 * min(values) < max(values) and not counts_by_ones


def _spelt(factor: Node) -> str:
    """A column or its log as it must be typed, with any backticks; otherwise nothing."""
    if factor.op == "name":
        return factor.typed if factor.typed.isidentifier() else f"`{factor.typed}`"
    if factor.op == "log" and factor.args[0].op == "name":
        return f"log({_spelt(factor.args[0])})"
    return ""
