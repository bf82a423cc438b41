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
        action="append",
        help="describe each group of these columns or expressions",
    )
    add_row_options(parser)


def run(args: Arguments) -> Printable:
    by = [name.strip() for text in args.by or () for name in split_outside_quotes(text, ",")]
    result: Printable = describe(args.file, args.columns, by=by, **row_options(args))
    return result
