"""From a formula and flags to a fit, for every command that works on one.

A formula may carry flags of its own, as in "wage ~ educ --where female == 1 --cov HC1", and
absorb effects after a bar, as in "invest ~ value | firm". That is how the models of one
`pyreg compare` come to differ.
"""

from __future__ import annotations

import re
from importlib import import_module
from typing import Any

from ..errors import PyregError, quote, require_choice
from .data_file import add_file, add_where, reading
from .estimators import ESTIMATORS
from .parser import Arguments, Parser
from .values import column_names, named_values, split_outside_quotes

# Each sets the estimator's keyword of the same name.
_FLAGS: dict[str, dict[str, Any]] = {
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
    "start": {
        "metavar": "NAME=VALUE",
        "action": "append",
        "help": "where nls starts; repeat, or join with commas",
    },
}
_OPTIONS = ("where", *_FLAGS)
MODEL_FLAGS = [f"--{name}" for name in ("model", *_OPTIONS)]


def add_model(parser: Parser, estimator: str | None = None) -> None:
    """FILE, FORMULA and the flags of one estimator or, by default, of all."""
    add_file(parser)
    parser.add_argument("formula", metavar="FORMULA", help='such as "log(wage) ~ educ + exper^2"')
    add_estimator(parser, estimator)


def add_estimator(parser: Parser, estimator: str | None = None) -> None:
    add = parser.add_argument_group("the estimator").add_argument
    if estimator:
        parser.set_defaults(model=estimator)
        options = ESTIMATORS[estimator].options
    else:
        names = ", ".join(ESTIMATORS)
        add("--model", metavar="NAME", choices=tuple(ESTIMATORS), help=f"{names}; ols by default")
        options = _OPTIONS
    add_where(parser)
    for name, settings in _FLAGS.items():
        if name in options:
            add(f"--{name}", **settings)


def fit_of(args: Arguments) -> Any:
    """The fit that the arguments ask for. Its type depends on the estimator."""
    estimator, options = estimator_and_options(args)
    function = getattr(import_module("..", __package__), estimator.replace("-", "_"))
    return function(args.formula, args.file, **options, **reading(args))


def estimator_and_options(args: Arguments) -> tuple[str, dict[str, Any]]:
    """The estimator's name, and the keywords that the flags set."""
    options = {name: getattr(args, name, None) for name in _OPTIONS}
    options = {name: value for name, value in options.items() if value is not None}
    estimator = args.model or _implied_estimator(args.formula, options)
    require_choice("--model", estimator, ESTIMATORS)
    for name in options:
        if name not in ESTIMATORS[estimator].options:
            raise PyregError(f"--{name} does not apply to {estimator}. Leave it out.")
    if estimator == "nls":
        options["start"] = named_values("--start", options.get("start"), "b1=0.5")
    return estimator, options


def _implied_estimator(formula: str, options: dict[str, Any]) -> str:
    if "start" in options:
        return "nls"
    has_instruments = len(split_outside_quotes(formula, r"\[(?=[^\[\]]*~)")) > 1
    return "iv" if has_instruments else "ols"


def with_formula(args: Arguments, text: str) -> Arguments:
    """The arguments of one model: the command's, and those that follow the formula in its text."""
    formula, *flags = split_outside_quotes(text, r"\s+(?=--[a-z]{3,}(\s|=|$))")
    formula, *effects = split_outside_quotes(formula, r"\|")
    words = [_flag_and_value(flag) for flag in flags]
    for part in effects:
        words += [f"--absorb={name}" for name in split_outside_quotes(part, r"\+")]
    own = Arguments(**vars(args))
    own.formula = formula
    if words:
        parser = Parser(f"pyreg {args.command}")
        add_estimator(parser)
        parser.require_known_flags(words)
        parser.parse_args(words, own)
    if args.model and own.model != args.model:
        raise PyregError(f"This command fits {args.model}, but the formula asks for {own.model}.")
    return own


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
