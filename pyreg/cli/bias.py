"""`pyreg bias FILE FORMULA --omit TERM`."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from ..lessons.omitted import omitted_variable_bias
from ..output.document import Printable
from .arguments import add_model, fit_of


def configure(parser: ArgumentParser) -> None:
    add_model(parser)
    parser.add_argument("--omit", metavar="TERM", action="append", required=True, help="repeatable")


def run(args: Namespace) -> Printable:
    return omitted_variable_bias(fit_of(args), args.omit)
