"""`pyreg compare FILE FORMULA FORMULA ...`."""

from __future__ import annotations

import re
from argparse import ArgumentParser, Namespace

from ..errors import PyregError, quote
from ..lessons.compare import compare
from ..models.fit import Fit
from ..output.document import Printable
from .arguments import add_estimator, add_file, fit_of


def configure(parser: ArgumentParser) -> None:
    add_file(parser)
    add = parser.add_argument
    add("formulas", metavar="FORMULA", nargs="+", help='"y ~ x | firm" absorbs firm in that model')
    add("--name", action="append", help="the heading of a column; repeat for each model")
    add("--no-stars", action="store_true", help="leave out the marks of significance")
    add_estimator(parser)


def run(args: Namespace) -> Printable:
    fits = [_fit(args, formula) for formula in args.formulas]
    if any(fit.solution.absorbed for fit in fits):  # so this is a panel
        for design in (fit.solution.design for fit in fits):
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
