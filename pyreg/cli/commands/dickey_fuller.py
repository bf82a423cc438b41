"""`pyreg dickey-fuller`."""

from __future__ import annotations

from ...diagnostics.dickey_fuller import dickey_fuller
from ...output.document import Printable
from ..data_file import add_file
from ..exploring import add_row_options, row_options
from ..parser import Arguments, Parser


def configure(parser: Parser) -> None:
    add_file(parser)
    add = parser.add_argument
    add("series", metavar="SERIES", help='a column, or an expression such as "log(gdp)"')
    add("--lags", metavar="N", type=int, default=0, help="earlier changes to add; 0 by default")
    add("--trend", action="store_true", help="allow for a linear trend")
    add("--alpha", type=float, default=0.05, help="the significance level; 0.05 by default")
    add_row_options(parser)


def run(args: Arguments) -> Printable:
    options = row_options(args)
    return dickey_fuller(args.series, args.file, args.lags, args.trend, alpha=args.alpha, **options)
