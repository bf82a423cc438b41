"""`pyreg nls FILE FORMULA --start b1=1,b2=1`."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from ..errors import PyregError, quote
from ..models.nonlinear import nls
from ..output.document import Printable
from .arguments import add_file, reading
from .fit import Printout, add_inference


def configure(parser: ArgumentParser) -> None:
    add_file(parser)
    add = parser.add_argument
    add("formula", metavar="FORMULA", help='such as "y ~ b1*(1 - exp(-b2*x))"')
    add("--start", metavar="NAME=VALUE", action="append", help="repeat, or join with commas")
    add("--weights", metavar="COLUMN", help="inverse-variance weights")
    add_inference(parser)


def run(args: Namespace) -> Printable:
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
