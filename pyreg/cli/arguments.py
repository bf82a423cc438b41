"""The arguments that commands share: the file, the rows, the formula and the estimator.

A formula may carry flags of its own, as in "wage ~ educ --where female == 1 --cov HC1", and
absorb effects after a bar, as in "invest ~ value | firm". That is how the models of one
`pyreg compare` come to differ.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Sequence
from importlib import import_module
from typing import Any, NamedTuple

from ..errors import PyregError, quote
from ..output.document import Printable
from ..tables.options import CHOICES, READ_OPTIONS
from ..tables.text_file import replayable
from .parser import Arguments, Parser, column_names, named_values, split_outside_quotes
from .printing import chosen_format, require_other_file


def limit(text: str) -> float | str:
    return text if text == "none" else float(text)


# Each sets the keyword of the same name.
_FLAGS: dict[str, dict[str, Any]] = {
    "where": {
        "metavar": "CONDITION",
        "action": "append",
        "help": 'use only these rows, such as "educ > 0"; if repeated, all must hold',
    },
    "weights": {"metavar": "COLUMN", "help": 'inverse-variance weights, such as pop or "1/inc"'},
    "cov": {"metavar": "KIND", "help": "robust standard errors: HC0, HC1, HC2, HC3 or HAC"},
    "lags": {"metavar": "N", "type": int, "help": "the window of HAC"},
    "cluster": {"metavar": "COLUMN", "help": "cluster the standard errors"},
    "absorb": {
        "metavar": "A[,B]",
        "action": "extend",
        "type": column_names,
        "help": "fixed effects of these columns",
    },
    "entity": {"metavar": "COLUMN", "help": "the unit of a panel"},
    "time": {"metavar": "COLUMN", "help": "the period: integers or dates"},
    "consecutive": {"action": "store_true", "default": None, "help": "each row is the next period"},
    "labels": {
        "choices": ("merge", "distinct"),
        "help": 'whether "North" and "north" are one level',
    },
    "workers": {"metavar": "N", "type": int, "help": "processes to spread a large file over"},
    "exposure": {"metavar": "COLUMN", "help": "the time or population behind each count"},
    "left": {"metavar": "LIMIT", "type": limit, "help": "of tobit: 0 by default, or none"},
    "right": {"metavar": "LIMIT", "type": limit, "help": "of tobit: none by default"},
    "start": {
        "metavar": "NAME=VALUE",
        "action": "append",
        "help": "where nls starts; repeat, or join with commas",
    },
}
ROW_OPTIONS = ("where", "entity", "time", "consecutive", "labels")
MODEL_FLAGS = [f"--{name}" for name in ("model", *_FLAGS)]


class Estimator(NamedTuple):
    purpose: str
    options: tuple[str, ...]  # the keywords that flags may set, apart from those for reading


_USUAL = (*ROW_OPTIONS, "cov", "lags", "cluster")
_ALL_BUT_START = (*_USUAL, "weights", "absorb", "workers")

# A line here gives both `pyreg NAME` and `--model NAME`, which run pyreg's function of that name.
ESTIMATORS = {
    "ols": Estimator("fit a linear model", _ALL_BUT_START),
    "iv": Estimator("fit by two-stage least squares", _ALL_BUT_START),
    "random-effects": Estimator("fit a panel with random effects", _USUAL),
    "prais-winsten": Estimator("fit a model with serially correlated errors", _USUAL),
    "logit": Estimator("fit a logit to a yes-or-no outcome", (*_USUAL, "weights")),
    "probit": Estimator("fit a probit to a yes-or-no outcome", (*_USUAL, "weights")),
    "poisson": Estimator(
        "fit a Poisson model to counts", (*_USUAL, "weights", "absorb", "exposure")
    ),
    "tobit": Estimator("fit a censored response", (*_USUAL, "weights", "left", "right")),
    "nls": Estimator("fit a nonlinear model", (*_USUAL, "weights", "start")),
}


class CommandLine(Parser):
    """The words after a command's name. The command adds its arguments, and then calls `read`."""

    def __init__(self, name: str, purpose: str, formats: Sequence[str], words: list[str]) -> None:
        super().__init__(f"pyreg {name}", purpose)
        self.name, self.formats, self.words = name, formats, words
        self.exit_status = 0

    def add_file(self, is_optional: bool = False) -> None:
        self.add_argument(
            "file",
            metavar="FILE",
            nargs="?" if is_optional else None,
            help="a CSV, .xlsx or .dta file, - for standard input, or example:NAME",
        )
        add = self.add_argument_group("reading the file").add_argument
        add("--sheet", metavar="NAME", help="the sheet of a workbook, or data frame of R")
        add("--sep", metavar="CHAR", help="the separator, such as | or tab; found by default")
        add("--decimal", metavar="CHAR", help="the decimal mark: . or ,")
        add("--thousands", metavar="CHAR", help="the thousands separator")
        add("--encoding", metavar="NAME", help="such as cp1252; UTF-8 by default")
        add("--skip", metavar="N", type=int, help="lines to pass over above the header")
        add("--names", metavar="A,B,...", help="the names of the columns, if there is no header")
        add("--units", metavar="N", type=int, help="rows to pass over just below the header")
        add("--footer", metavar="N", type=int, help="lines of notes to pass over at the end")
        add(
            "--totals", choices=CHOICES["totals"], help="what to do with rows that look like totals"
        )
        add("--ragged", choices=CHOICES["ragged"], help="what to do with short or long rows")
        add(
            "--quotes",
            choices=CHOICES["quotes"],
            help="what to do with a quote that seems unclosed",
        )
        add("--dates", choices=CHOICES["dates"], help="the order of a date's parts")
        add("--missing", metavar="MARK", action="append", help="a further mark for missing")
        add(
            "--not-missing",
            metavar="MARK",
            action="append",
            help="a label that looks missing, as NA",
        )

    def add_flags(self, title: str, names: Collection[str]) -> None:
        group = self.add_argument_group(title)
        for name in names:
            group.add_argument(f"--{name}", **_FLAGS[name])

    def add_model(self, estimator: str | None = None) -> None:
        """FILE, FORMULA and the flags of one estimator or, by default, of all."""
        self.add_file()
        self.add_argument("formula", metavar="FORMULA", help='such as "log(wage) ~ educ + exper^2"')
        self.add_estimator(estimator)

    def add_estimator(self, estimator: str | None = None) -> None:
        if estimator:
            self.set_defaults(model=estimator)
        else:
            names = f"{', '.join(ESTIMATORS)}; ols by default"
            self.add_argument("--model", metavar="NAME", choices=tuple(ESTIMATORS), help=names)
        self.add_flags("the estimator", ESTIMATORS[estimator].options if estimator else _FLAGS)

    def read(self) -> Arguments:
        add = self.add_argument
        add("--format", choices=self.formats, help=f"by default -o's, or else {self.formats[0]}")
        add("-o", "--output", metavar="PATH", help="write to this file")
        args = self.parse(self.words, Arguments())
        args.format = chosen_format(args.format, args.output, self.formats)
        if "formula" in args:
            args = self.with_formula(args, args.formula)
        if files := args.keywords(["file", "new"]):
            require_other_file(args.output, files.values())
            args.file = replayable(args.file)
        self.args = args
        return args

    def with_formula(self, args: Arguments, text: str) -> Arguments:
        """One model's arguments: the command's, and those that follow the formula in its text."""
        formula, *flags = split_outside_quotes(text, r"\s+(?=--[a-z]{3,}(\s|=|$))")
        formula, *effects = split_outside_quotes(formula, r"\|")
        words = [_flag_and_value(flag) for flag in flags]
        for part in effects:
            words += [f"--absorb={name}" for name in split_outside_quotes(part, r"\+")]
        own = Arguments(**vars(args) | {"formula": formula})
        if words:
            parser = CommandLine(self.name, "", (), words)
            parser.add_estimator()
            own = parser.parse(words, own)
        if args.model and own.model != args.model:
            raise PyregError(f"This command fits {args.model}, but the formula names {own.model}.")
        return own


def row_options(args: Arguments) -> dict[str, Any]:
    """The keywords that choose and order the rows, with those for reading the file."""
    options = args.keywords([*ROW_OPTIONS, *READ_OPTIONS])
    if args.where:
        options["where"] = ", ".join(args.where)  # conditions joined by a comma must all hold
    return options


def function_of(name: str) -> Callable[..., Printable]:
    """pyreg's function of this name, with _ for -. Only now is its module imported."""
    package = import_module("..", __package__)  # a copy of it may have another name
    function: Callable[..., Printable] = getattr(package, name.replace("-", "_"))
    return function


def fit_of(args: Arguments) -> Any:
    """The fit that the arguments ask for. Its type depends on the estimator."""
    estimator, options = estimator_of(args), args.keywords(_FLAGS)
    for name in options:
        if name not in ESTIMATORS[estimator].options:
            raise PyregError(f"--{name} does not apply to {estimator}. Leave it out.")
    if "start" in ESTIMATORS[estimator].options:
        options["start"] = named_values("--start", args.start, "b1=0.5")
    return function_of(estimator)(args.formula, args.file, **options | row_options(args))


def estimator_of(args: Arguments) -> str:
    """The one that is named, or else the one that --start or a formula's instruments call for."""
    if args.model:
        return str(args.model)
    if args.start:
        return "nls"
    has_instruments = len(split_outside_quotes(args.formula, r"\[(?=[^\[\]]*~)")) > 1
    return "iv" if has_instruments else "ols"


def _flag_and_value(text: str) -> str:
    """Inside a formula's text a value runs to the next flag, so it needs no quotes of its own."""
    flag, *rest = re.split(r"\s*=\s*|\s+", text.strip(), maxsplit=1)
    if flag == "--consecutive" and not rest:
        return flag
    if not rest:
        raise PyregError(f"In the formula, {quote(flag)} has no value after it.")
    value = rest[0]
    if re.fullmatch(r"""'[^']*'|"[^"]*\"""", value):
        value = value[1:-1]
    return f"{flag}={value}"
