"""`pyreg fit FILE FORMULA`."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING, Any

from ..inference import ALTERNATIVES
from ..models.fit import Fit
from ..output.document import Block, Printable
from .arguments import add_model, fit_of

if TYPE_CHECKING:
    from ..models.nonlinear_fit import NonlinearFit


def configure(parser: ArgumentParser) -> None:
    add_model(parser)
    add_inference(parser)
    parser.add_argument("--anova", action="store_true", help="add the analysis of variance")


def add_inference(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("intervals and tests").add_argument
    add("--level", type=float, default=0.95, help="of the intervals; 0.95 by default")
    add("--test", metavar="H0", action="append", default=[], help='such as "educ = 0.1"')
    add("--alternative", choices=ALTERNATIVES, default="two-sided", help="of --test")
    add("--alpha", type=float, default=0.05, help="of --test; 0.05 by default")


def run(args: Namespace) -> Printable:
    fit = fit_of(args)
    return Printout(fit, args, fit.anova() if args.anova else None)


class Printout(Printable):
    """A fit's table, followed by whatever else was asked for."""

    def __init__(
        self, fit: Fit | NonlinearFit, args: Namespace, anova: Printable | None = None
    ) -> None:
        self.fit, self.level, self.anova = fit, args.level, anova
        self.tests = [fit.test(text, args.alternative, args.alpha) for text in args.test]

    def blocks(self) -> list[Block]:
        more = filter(None, [self.anova, *self.tests])
        return self.fit.blocks(self.level) + [block for part in more for block in part.blocks()]

    def to_dict(self) -> dict[str, Any]:
        numbers = self.fit.to_dict() | {"conf_int": dict(self.fit.conf_int(self.level))}
        if self.anova:
            numbers["anova"] = self.anova.to_dict()
        if self.tests:
            numbers["tests"] = [test.to_dict() for test in self.tests]
        return numbers
