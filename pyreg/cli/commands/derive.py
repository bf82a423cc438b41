"""`pyreg derive`."""

from __future__ import annotations

from ...explore.new_columns import derive
from ...output.data_table import DATA_FORMATS
from ...output.document import Printable
from ..data_file import add_file
from ..exploring import add_row_options, row_options
from ..parser import Arguments, Parser
from ..values import named_values

FORMATS = DATA_FORMATS


def configure(parser: Parser) -> None:
    add_file(parser)
    parser.add_argument(
        "definitions",
        metavar="NAME=EXPRESSION",
        nargs="+",
        help='such as "ratio = a / b"; a later one may use those before it',
    )
    add_row_options(parser)


def run(args: Arguments) -> Printable:
    variables = named_values("derive", args.definitions, '"ratio = a / b"')
    return derive(args.file, variables, **row_options(args))
