"""`pyreg predict`."""

from __future__ import annotations

from ...errors import require_level
from ...fitting.estimates import UnknownTerm, find_term
from ...formula.expression import NEED_ORDER
from ...lessons.predictions import predictions
from ...output.document import Printable
from ...tables.names import Names
from ...tables.read_csv import read_csv
from ..data_file import reading
from ..model import add_model, fit_of
from ..parser import Arguments, Parser
from ..values import named_values

# These hold for a second file too. One file's title or footer says nothing about another's.
_NOTATION = ("sep", "decimal", "thousands", "encoding", "dates", "missing", "not_missing")


def configure(parser: Parser) -> None:
    add_model(parser)
    add = parser.add_mutually_exclusive_group(required=True).add_argument
    add("--at", metavar="NAME=VALUE", action="append", help="one new row; repeat, or use commas")
    add("--new", metavar="FILE", help="a file of new rows, with the same separator and numbers")
    parser.add_argument("--level", type=float, default=0.95, help="0.95 by default")


def run(args: Arguments) -> Printable:
    require_level(args.level)
    if args.at:
        row = named_values("--at", args.at, "educ=16")
        fit = fit_of(args)
        lags = [part.typed for part in fit.design.formula.nodes() if part.op in NEED_ORDER]
        for name in row:  # a value that the model ignores is most likely a slip
            try:
                find_term(name, set(lags))
            except UnknownTerm:
                Names([*fit.design.columns, *dict.fromkeys(lags)]).resolve(name)
        return predictions(fit, row, args.level)
    options = reading(args)
    if args.new != args.file:
        options = {name: value for name, value in options.items() if name in _NOTATION}
    new = read_csv(args.new, **options)
    return predictions(fit_of(args), new, args.level)
