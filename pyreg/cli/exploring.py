"""The arguments that describe, correlations and derive share."""

from __future__ import annotations

from typing import Any

from .data_file import add_where, reading
from .parser import Arguments, Parser


def add_row_options(parser: Parser) -> None:
    add_where(parser)
    add = parser.add_argument
    add("--entity", metavar="COLUMN", help="the unit of a panel, within which lags are taken")
    add("--time", metavar="COLUMN", help="the period, which lags follow")
    add("--consecutive", action="store_true", help="each row is the next period")
    add("--labels", choices=("merge", "distinct"), help='merge makes "North" and "north" one level')


def row_options(args: Arguments) -> dict[str, Any]:
    """The keywords that choose and order the rows, with those for reading the file."""
    options = {name: getattr(args, name) for name in ("where", "entity", "time", "labels")}
    if args.consecutive:
        options["consecutive"] = True
    return {**options, **reading(args)}
