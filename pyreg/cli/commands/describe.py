"""`pyreg describe`."""

from __future__ import annotations

from ...explore.describe import describe
from ...output.document import Printable
from ..data_file import add_file, reading
from ..parser import Arguments, Parser


def configure(parser: Parser) -> None:
    add_file(parser)
    parser.add_argument("columns", metavar="COLUMN", nargs="*", help="all by default")


def run(args: Arguments) -> Printable:
    return describe(args.file, args.columns, **reading(args))
