"""`pyreg compare FILE FORMULA FORMULA ...`."""

from __future__ import annotations

import re
from argparse import ArgumentParser, Namespace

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
    return compare(*fits, names=args.name, stars=not args.no_stars)


def _fit(args: Namespace, text: str) -> Fit:
    """The options apply to every model, so effects for one alone follow a | in its formula."""
    formula, *effects = re.split(r"""\|(?=[^|`"']*$)""", text)
    absorb = [*(args.absorb or ()), *(name.strip() for part in effects for name in part.split("+"))]
    return fit_of(Namespace(**vars(args) | {"absorb": absorb, "formula": formula}))
