"""`pyreg augment`."""

from __future__ import annotations

from ...explore.new_columns import augment
from ...output.data_table import DATA_FORMATS
from ...output.document import Printable
from ..model import add_model, fit_of
from ..parser import Arguments, Parser

FORMATS = DATA_FORMATS


def configure(parser: Parser) -> None:
    add_model(parser)
    add = parser.add_argument
    add("--fitted", metavar="NAME", default="fitted", help="another name for that column")
    add("--residual", metavar="NAME", default="residual", help="another name for that column")


def run(args: Arguments) -> Printable:
    return augment(fit_of(args), fitted=args.fitted, residual=args.residual)
