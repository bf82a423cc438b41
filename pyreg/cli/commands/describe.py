"""`pyreg describe`."""

from __future__ import annotations

from ...explore.describe import describe
from ...output.document import Printable
from ..data_file import add_file
from ..exploring import add_row_options, row_options
from ..parser import Arguments, Parser
from ..values import split_outside_quotes


def configure(parser: Parser) -> None:
    add_file(parser)
    parser.add_argument(
        "columns",
        metavar="COLUMN",
        nargs="*",
        help='all by default; or an expression, such as "log(wage)", or "C(educ)" for counts',
    )
    parser.add_argument(
        "--by",
        metavar="A[,B]",
        action="extend",
        type=lambda text: split_outside_quotes(text, r"\s*,\s*"),
        help="describe each group of these columns or expressions",
    )
    add_row_options(parser)


def run(args: Arguments) -> Printable:
    result: Printable = describe(args.file, args.columns, by=args.by, **row_options(args))
    return result
