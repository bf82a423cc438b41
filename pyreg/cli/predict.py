"""`pyreg predict FILE FORMULA --at NAME=VALUE`, or `--new FILE`."""

from __future__ import annotations

import re
from argparse import ArgumentParser, Namespace

from ..data.names import Names
from ..data.table import read_csv
from ..errors import PyregError, quote
from ..lessons.predictions import predictions
from ..output.document import Printable
from .arguments import add_model, fit_of, reading

_NOTATION = ("sep", "decimal", "thousands", "encoding", "dates", "missing")


def configure(parser: ArgumentParser) -> None:
    add_model(parser)
    add = parser.add_mutually_exclusive_group(required=True).add_argument
    add(
        "--at", metavar="NAME=VALUE", action="append", help="one new row; repeat, or join by commas"
    )
    add(
        "--new", metavar="FILE", help="a file of new rows, with the same separator and number forms"
    )
    parser.add_argument("--level", type=float, default=0.95, help="0.95 by default")


def run(args: Namespace) -> Printable:
    options = reading(args)
    if args.new != args.file:  # one file's title or footer says nothing about another's
        options = {name: options[name] for name in _NOTATION}
    new = _row(args.at) if args.at else read_csv(args.new, **options)
    fit = fit_of(args)
    for name in new if args.at else ():  # a value that the model ignores is most likely a slip
        Names(fit.solution.design.columns).resolve(name)
    return predictions(fit, new, args.level)


def _row(settings: list[str]) -> dict[str, str]:
    row: dict[str, str] = {}
    # Only a comma before NAME= separates, so that a level may have one in it.
    for setting in (part for text in settings for part in re.split(r",(?=[^,=]+=)", text)):
        name, sign, value = map(str.strip, setting.partition("="))
        if not (name and sign):
            raise PyregError(f"--at takes NAME=VALUE, such as educ=16, not {quote(setting)}.")
        if name in row:
            raise PyregError(f"--at gives {quote(name)} twice. For several rows, use --new FILE.")
        row[name] = value
    return row
