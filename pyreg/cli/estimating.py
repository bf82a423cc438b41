"""The subcommands that give estimates. Each imports what only it needs, to start quickly."""

from __future__ import annotations

import re
from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING, Any

from ..errors import PyregError, quote
from ..inference import ALTERNATIVES
from ..models.fit import Fit
from ..output.document import Block, Printable
from ..tables.names import Names
from .arguments import add_estimator, add_file, add_model, fit_of, reading

if TYPE_CHECKING:
    from ..nonlinear.fit import NonlinearFit

_NOTATION = ("sep", "decimal", "thousands", "encoding", "dates", "missing")


def configure_fit(parser: ArgumentParser) -> None:
    add_model(parser)
    add_inference(parser)
    parser.add_argument("--anova", action="store_true", help="add the analysis of variance")


def add_inference(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("intervals and tests").add_argument
    add("--level", type=float, default=0.95, help="of the intervals; 0.95 by default")
    add("--test", metavar="H0", action="append", default=[], help='such as "educ = 0.1"')
    add("--alternative", choices=ALTERNATIVES, default="two-sided", help="of --test")
    add("--alpha", type=float, default=0.05, help="of --test; 0.05 by default")


def run_fit(args: Namespace) -> Printable:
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


def configure_nls(parser: ArgumentParser) -> None:
    add_file(parser)
    add = parser.add_argument
    add("formula", metavar="FORMULA", help='such as "y ~ b1*(1 - exp(-b2*x))"')
    add("--start", metavar="NAME=VALUE", action="append", help="repeat, or join with commas")
    add("--weights", metavar="COLUMN", help="inverse-variance weights")
    add_inference(parser)


def run_nls(args: Namespace) -> Printable:
    from ..nonlinear.nls import nls

    start = _start(args.start or [])
    return Printout(
        nls(args.formula, args.file, start, weights=args.weights, **reading(args)), args
    )


def _start(options: list[str]) -> dict[str, str]:
    start = {}
    for pair in (pair for option in options for pair in option.split(",")):
        name, sign, value = map(str.strip, pair.partition("="))
        if not (name and sign) or name in start:
            raise PyregError(f"--start takes each parameter once, as in b1=0.5, not {quote(pair)}.")
        start[name] = value
    return start


def configure_describe(parser: ArgumentParser) -> None:
    add_file(parser)
    parser.add_argument("columns", metavar="COLUMN", nargs="*", help="all by default")


def run_describe(args: Namespace) -> Printable:
    from ..explore.describe import describe

    return describe(args.file, args.columns, **reading(args))


def configure_predict(parser: ArgumentParser) -> None:
    add_model(parser)
    add = parser.add_mutually_exclusive_group(required=True).add_argument
    add(
        "--at", metavar="NAME=VALUE", action="append", help="one new row; repeat, or join by commas"
    )
    add(
        "--new", metavar="FILE", help="a file of new rows, with the same separator and number forms"
    )
    parser.add_argument("--level", type=float, default=0.95, help="0.95 by default")


def run_predict(args: Namespace) -> Printable:
    from ..lessons.predictions import predictions
    from ..tables.table import read_csv

    options = reading(args)
    if args.new != args.file:  # one file's title or footer says nothing about another's
        options = {name: options[name] for name in _NOTATION}
    new = _row(args.at) if args.at else read_csv(args.new, **options)
    fit = fit_of(args)
    for name in new if args.at else ():  # a value that the model ignores is most likely a slip
        Names(fit.design.columns).resolve(name)
    return predictions(fit, new, args.level)


def _row(settings: list[str]) -> dict[str, str]:
    row: dict[str, str] = {}
    # Only a comma before NAME= separates, so that a level may have one in it.
    for setting in (part for text in settings for part in re.split(r",(?=[^,=]+=)", text)):
        name, sign, value = map(str.strip, setting.partition("="))
        if not (name and sign):
            raise PyregError(f"--at takes NAME=VALUE, such as educ=16, not {quote(setting)}.")
        if name in row:
            raise PyregError(f"--at gives {quote(name)} twice. For several rows, use --new FILE.")
        row[name] = value
    return row


def configure_compare(parser: ArgumentParser) -> None:
    add_file(parser)
    add = parser.add_argument
    add("formulas", metavar="FORMULA", nargs="+", help='"y ~ x | firm" absorbs firm in that model')
    add("--name", action="append", help="the heading of a column; repeat for each model")
    add("--no-stars", action="store_true", help="leave out the marks of significance")
    add_estimator(parser)


def run_compare(args: Namespace) -> Printable:
    from ..lessons.compare import compare

    fits = [_fit(args, formula) for formula in args.formulas]
    if any(fit.design.absorb for fit in fits):  # so this is a panel
        for design in (fit.design for fit in fits):
            if design.uses_order and not (design.entity or design.time):
                raise PyregError(
                    f"In {quote(design.formula.text)}, lags would run from one unit into the next. "
                    "Name the unit with entity= and the period with time=."
                )
    return compare(*fits, names=args.name, stars=not args.no_stars)


def _fit(args: Namespace, text: str) -> Fit:
    """The options apply to every model, so effects for one alone follow a | in its formula."""
    formula, *effects = re.split(r"""\|(?=[^|`"']*$)""", text)
    absorb = [*(args.absorb or ()), *(name.strip() for part in effects for name in part.split("+"))]
    return fit_of(Namespace(**vars(args) | {"absorb": absorb, "formula": formula}))
