"""`pyreg change`."""

from __future__ import annotations

from ...errors import require_level
from ...lessons.change import change
from ...output.document import Printable
from ..model import add_model, fit_of
from ..parser import Arguments, Parser
from ..values import named_values


def configure(parser: Parser) -> None:
    add_model(parser)
    add = parser.add_argument
    add("changes", metavar="NAME=CHANGE", nargs="+", help="such as educ=4, price=10%% or city=Ames")
    add("--at", metavar="NAME=VALUE", action="append", help="the start; repeat, or use commas")
    add("--level", type=float, default=0.95, help="0.95 by default")


def run(args: Arguments) -> Printable:
    require_level(args.level)
    changes = named_values("change", args.changes, "educ=4")
    at = named_values("--at", args.at, "exper=10")
    return change(fit_of(args), changes, at, args.level)
