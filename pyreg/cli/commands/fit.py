"""`pyreg fit`, and the command of each other estimator: the table, and any tests."""

from __future__ import annotations

from typing import Any

from ...errors import PyregError, require_alpha, require_level
from ...inference import ALTERNATIVES
from ...output.document import Block, Printable
from ..estimators import ESTIMATORS
from ..model import add_model, fit_of
from ..parser import Arguments, Parser


def configure(parser: Parser) -> None:
    command = parser.get_default("command")
    add_model(parser, command if command in ESTIMATORS else None)
    add = parser.add_argument_group("intervals and tests").add_argument
    add("--level", type=float, default=0.95, help="of the intervals; 0.95 by default")
    add("--test", metavar="H0", action="append", default=[], help='such as "educ = 0.1"')
    add("--alternative", choices=ALTERNATIVES, default="two-sided", help="of --test")
    add("--alpha", type=float, default=0.05, help="of the tests; 0.05 by default")
    add(
        "--estimate",
        metavar="FUNCTION",
        action="append",
        default=[],
        help='of the coefficients, such as "a / (1 - b)"',
    )
    if command != "nls":
        add("--marginal-effects", action="store_true", help="add each variable's average effect")
    if command not in ("nls", "logit", "probit", "poisson"):
        add("--standardized", action="store_true", help="add the slopes in standard deviations")
    if command == "fit":
        add("--anova", action="store_true", help="add the analysis of variance")
        add("--lm", metavar="TERMS", help='add the LM test that these can go, such as "a, b"')
        add("--chow", metavar="GROUPS", help="add Chow's test across a column or a condition")
    if command not in ("logit", "probit", "poisson", "nls"):
        add("--equation", action="store_true", help="add the equation, standard errors beneath")


def run(args: Arguments) -> Printable:
    require_level(args.level)
    require_alpha(args.alpha)
    if not args.test:
        args.refuse(["--alternative"], "applies to a hypothesis, so it needs --test")
    if args.given.isdisjoint(["--test", "--lm", "--chow"]):
        args.refuse(["--alpha"], "applies to a hypothesis, so it needs --test")
    fit = fit_of(args)
    extras: dict[str, Printable | list[Printable]] = {}
    if "--equation" in args.given:
        from ...lessons.explain import equation

        extras["equation"] = equation(fit)
    if "--anova" in args.given:
        if not hasattr(fit, "anova"):
            raise PyregError("--anova applies to ordinary least squares only. Leave it out.")
        extras["anova"] = fit.anova()
    if args.test:
        extras["tests"] = [fit.test(text, args.alternative, args.alpha) for text in args.test]
    if "--lm" in args.given:
        from ...diagnostics.restrictions import lm_test

        extras["lm_test"] = lm_test(fit, args.lm, args.alpha)
    if "--chow" in args.given:
        from ...diagnostics.restrictions import chow

        extras["chow"] = chow(fit, args.chow, args.alpha)
    if args.estimate:
        from ...fitting.delta_method import estimate

        extras["estimates"] = [estimate(fit, text, args.level) for text in args.estimate]
    if "--marginal-effects" in args.given:
        from ...lessons.marginal_effects import marginal_effects

        extras["marginal_effects"] = marginal_effects(fit, args.level)
    if "--standardized" in args.given:
        from ...lessons.standardized import standardized

        extras["standardized"] = standardized(fit)
    return Printout(fit, args.level, extras)


class Printout(Printable):
    """A fit's table, followed by whatever else was asked for, under its key in the JSON."""

    def __init__(self, fit: Any, level: float, extras: dict[str, Printable | list[Printable]]):
        self.fit, self.level, self.extras = fit, level, extras

    def blocks(self) -> list[Block]:
        blocks: list[Block] = self.fit.blocks(self.level)
        for extra in self.extras.values():
            for result in extra if isinstance(extra, list) else [extra]:
                blocks += result.blocks()
        return blocks

    def to_dict(self) -> dict[str, Any]:
        numbers: dict[str, Any] = self.fit.to_dict()
        numbers["conf_int"] = dict(self.fit.conf_int(self.level))
        for key, extra in self.extras.items():
            if isinstance(extra, list):
                numbers[key] = [result.to_dict() for result in extra]
            else:
                numbers[key] = extra.to_dict()
        return numbers
