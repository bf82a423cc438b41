"""`pyreg fit FILE FORMULA`."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from typing import Any

from ..inference import ALTERNATIVES
from ..models.fit import Fit
from ..output.document import Block, Printable
from .arguments import add_model, fit_of


def configure(parser: ArgumentParser) -> None:
    add_model(parser)
    add = parser.add_argument_group("more output").add_argument
    add("--level", type=float, default=0.95, help="of the intervals; 0.95 by default")
    add("--anova", action="store_true", help="add the analysis of variance")
    add("--test", metavar="H0", action="append", default=[], help='such as "educ = 0.1"')
    add("--alternative", choices=ALTERNATIVES, default="two-sided", help="of --test")
    add("--alpha", type=float, default=0.05, help="of --test; 0.05 by default")


def run(args: Namespace) -> Printable:
    return _Printout(fit_of(args), args)


class _Printout(Printable):
    def __init__(self, fit: Fit, args: Namespace) -> None:
        self.fit, self.level = fit, args.level
        self.anova = [fit.anova()] if args.anova else []
        self.tests = [fit.test(text, args.alternative, args.alpha) for text in args.test]

    def blocks(self) -> list[Block]:
        from ..models.summary import summary

        more: list[Printable] = [*self.anova, *self.tests]
        return summary(self.fit, self.level) + [block for part in more for block in part.blocks()]

    def to_dict(self) -> dict[str, Any]:
        numbers = self.fit.to_dict() | {"conf_int": dict(self.fit.conf_int(self.level))}
        if self.anova:
            numbers["anova"] = self.anova[0].to_dict()
        if self.tests:
            numbers["tests"] = [test.to_dict() for test in self.tests]
        return numbers
