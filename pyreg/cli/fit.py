"""`pyreg fit`, and the command of each other estimator: the table, and any tests."""

from __future__ import annotations

from typing import Any

from ..errors import require_alpha, require_level
from ..inference import ALTERNATIVES
from ..output.document import Block, Printable
from .arguments import ESTIMATORS, CommandLine, estimator_of, fit_of, function_of
from .parser import Arguments, column_names, named_values


def fit(line: CommandLine) -> Printable:
    line.add_model(line.name if line.name in ESTIMATORS else None)
    add_effects(line)
    args = _read(line)
    if estimator_of(args) != "ols":
        args.refuse(["--anova"], "applies to ordinary least squares only. Leave it out")
    return Printout(fit_of(args), args)


def from_sums(line: CommandLine) -> Printable:
    examples = {"sums": "x=12, x^2=50, x*y=31", "means": "x=3, y=2.5", "centred": "x^2=14, x*y=1"}
    for name, example in examples.items():
        line.add_argument(f"--{name}", action="append", help=f'such as "{example}"')
    args = _read_without_file(line)
    given = {name: named_values(f"--{name}", vars(args)[name], "x=12") for name in examples}
    return Printout(function_of("from_sums")(args.typed_formula, n=args.n, **given), args)


def reported(line: CommandLine) -> Printable:
    add = line.add_argument
    add("--coef", type=column_names, required=True, help="joined by commas, the intercept first")
    add("--se", type=column_names, required=True, help="their standard errors")
    add("--r2", help="R², for the overall F test")
    add("--residual-ss", help="the residual sum of squares")
    args = _read_without_file(line)
    given = args.keywords(["coef", "se", "n", "r2", "residual_ss"])
    return Printout(function_of("reported")(args.typed_formula, **given), args)


def _read_without_file(line: CommandLine) -> Arguments:
    add = line.add_argument
    add("typed_formula", metavar="FORMULA", help='such as "y ~ x"')
    add("--n", type=int, required=True, help="the number of rows")
    add("--explain", action="store_true", help="add the work, step by step")
    add("--interpret", action="store_true", help="add what each coefficient means")
    add("--at", metavar="NAME=VALUE", action="append", help="add the prediction for this row")
    return _read(line)


def _read(line: CommandLine) -> Arguments:
    add = line.add_argument_group("intervals and tests").add_argument
    add("--level", type=float, default=0.95, help="of the intervals; 0.95 by default")
    add("--test", metavar="H0", action="append", help='such as "educ = 0.1"')
    add("--alternative", choices=ALTERNATIVES, default="two-sided", help="of --test")
    add("--alpha", type=float, default=0.05, help="of the tests; 0.05 by default")
    add("--estimate", metavar="FUNCTION", action="append", help='such as "a / (1 - b)"')
    add = line.add_argument_group("for linear models").add_argument
    add("--standardized", action="store_true", help="add the slopes in standard deviations")
    add("--equation", action="store_true", help="add the equation, standard errors beneath")
    add("--anova", action="store_true", help="add the analysis of variance of least squares")
    add("--lm", metavar="TERMS", help='add the LM test that these can go, such as "a, b"')
    add("--chow", metavar="GROUPS", help="add Chow's test across a column or a condition")
    args = line.read()

    require_level(args.level)
    require_alpha(args.alpha)
    if not args.test:
        args.refuse(["--alternative"], "applies to a hypothesis, so it needs --test")
    if args.given.isdisjoint(["--test", "--lm", "--chow"]):
        args.refuse(["--alpha"], "applies to a hypothesis, so it needs --test")
    return args


def add_effects(line: CommandLine) -> None:
    add = line.add_argument_group("marginal effects").add_argument
    add("--marginal-effects", action="store_true", help="give each variable's average effect")
    add("--at", metavar="NAME=VALUE", action="append", help="or its effect here; or --at mean")


def effects_of(fit: Any, args: Arguments, level: float = 0.95) -> Printable:
    at = "mean" if args.at == ["mean"] else named_values("--at", args.at, "age=40, or just mean")
    return function_of("marginal_effects")(fit, level, at=at or None)


def _extras(fit: Any, args: Arguments) -> dict[str, Printable | list[Printable]]:
    extras: dict[str, Printable | list[Printable]] = {}
    for name in ("equation", "explain", "interpret"):
        if f"--{name}" in args.given:
            extras[name] = function_of(name)(fit)
    if args.anova:
        extras["anova"] = fit.anova()
    if args.test:
        extras["tests"] = [fit.test(text, args.alternative, args.alpha) for text in args.test]
    if args.lm is not None:
        extras["lm_test"] = function_of("lm_test")(fit, args.lm, args.alpha)
    if args.chow is not None:
        extras["chow"] = function_of("chow")(fit, args.chow, args.alpha)
    if args.estimate:
        estimate = function_of("estimate")
        extras["estimates"] = [estimate(fit, text, args.level) for text in args.estimate]
    if "marginal_effects" in args and (args.marginal_effects or args.at):
        extras["marginal_effects"] = effects_of(fit, args, args.level)
    if args.standardized:
        extras["standardized"] = function_of("standardized")(fit)
    if "typed_formula" in args and args.at:
        row = named_values("--at", args.at, "x=16")
        extras["predictions"] = function_of("predictions")(fit, row, args.level)
    return extras


class Printout(Printable):
    """A fit's table, followed by whatever else was asked for, under its key in the JSON."""

    def __init__(self, fit: Any, args: Arguments) -> None:
        self.fit, self.level, self.extras = fit, args.level, _extras(fit, args)

    def blocks(self) -> list[Block]:
        blocks: list[Block] = self.fit.blocks(self.level)
        for extra in self.extras.values():
            for result in extra if isinstance(extra, list) else [extra]:
                blocks += result.blocks()
        return blocks

    def to_dict(self) -> dict[str, Any]:
        numbers: dict[str, Any] = self.fit.to_dict()
        if "conf_int" in numbers:
            numbers["conf_int"] = dict(self.fit.conf_int(self.level))
        for key, extra in self.extras.items():
            if isinstance(extra, list):
                numbers[key] = [result.to_dict() for result in extra]
            else:
                numbers[key] = extra.to_dict()
        return numbers
