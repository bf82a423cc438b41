"""`pyreg describe FILE [COLUMN ...]`."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from ..models.describe import describe
from ..output.document import Printable
from .arguments import add_file, reading


def configure(parser: ArgumentParser) -> None:
    add_file(parser)
    parser.add_argument("columns", metavar="COLUMN", nargs="*", help="all by default")


def run(args: Namespace) -> Printable:
    return describe(args.file, args.columns, **reading(args))
