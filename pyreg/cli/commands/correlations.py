"""`pyreg correlations`."""

from __future__ import annotations

from ...explore.correlations import correlations
from ...output.document import Printable
from ..data_file import add_file
from ..exploring import add_row_options, row_options
from ..parser import Arguments, Parser


def configure(parser: Parser) -> None:
    add_file(parser)
    parser.add_argument(
        "columns",
        metavar="COLUMN",
        nargs="*",
        help='all numeric ones by default; or an expression, such as "log(wage)"',
    )
    add_row_options(parser)


def run(args: Arguments) -> Printable:
    return correlations(args.file, args.columns, **row_options(args))
