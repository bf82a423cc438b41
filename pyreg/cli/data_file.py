"""The arguments that name a file of data, say how to read it and choose its rows."""

from __future__ import annotations

from typing import Any

from ..tables.options import CHOICES, READ_OPTIONS
from .parser import Arguments, Parser


def add_file(parser: Parser, is_optional: bool = False) -> None:
    parser.add_argument(
        "file",
        metavar="FILE",
        nargs="?" if is_optional else None,
        help="a CSV, .xlsx or .dta file, - for standard input, or example:NAME",
    )
    add = parser.add_argument_group("reading the file").add_argument
    add("--sheet", metavar="NAME", help="the sheet of a workbook")
    add("--sep", metavar="CHAR", help="the separator, such as | or tab; found by default")
    add("--decimal", metavar="CHAR", help="the decimal mark: . or ,")
    add("--thousands", metavar="CHAR", help="the thousands separator")
    add("--encoding", metavar="NAME", help="such as cp1252; UTF-8 by default")
    add("--skip", metavar="N", type=int, help="lines to pass over above the header")
    add("--names", metavar="A,B,...", help="the names of the columns, if there is no header")
    add("--units", metavar="N", type=int, help="rows to pass over just below the header")
    add("--footer", metavar="N", type=int, help="lines of notes to pass over at the end")
    add("--totals", choices=CHOICES["totals"], help="what to do with rows that look like totals")
    add("--ragged", choices=CHOICES["ragged"], help="what to do with short or long rows")
    add("--quotes", choices=CHOICES["quotes"], help="what to do with a quote that seems unclosed")
    add("--dates", choices=CHOICES["dates"], help="the order of a date's parts")
    add("--missing", metavar="MARK", action="append", help="a further mark for missing")
    add("--not-missing", metavar="MARK", action="append", help="a label that looks missing, as NA")


def add_where(parser: Parser) -> None:
    parser.add_argument(
        "--where",
        metavar="CONDITION",
        action="conditions",
        help='use only these rows, such as "educ > 0"; if repeated, all must hold',
    )


def reading(args: Arguments) -> dict[str, Any]:
    """The keywords for reading the file, as every function that takes data accepts them."""
    options = {name: getattr(args, name, None) for name in READ_OPTIONS}
    return {name: value for name, value in options.items() if value is not None}
