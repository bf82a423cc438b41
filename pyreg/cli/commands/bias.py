"""`pyreg bias`."""

from __future__ import annotations

from ...lessons.omitted_variable import omitted_variable_bias
from ...output.document import Printable
from ..model import add_model, fit_of
from ..parser import Arguments, Parser


def configure(parser: Parser) -> None:
    add_model(parser)
    parser.add_argument("--omit", metavar="TERM", action="append", required=True, help="repeatable")


def run(args: Arguments) -> Printable:
    return omitted_variable_bias(fit_of(args), args.omit)
