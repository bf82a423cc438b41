"""`pyreg check FILE FORMULA`."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from importlib import import_module

from ..diagnostics.assumptions import Check
from ..diagnostics.commands import Shell
from ..errors import PyregError
from ..output.document import Printable
from .arguments import add_model, fit_of, reading

_TESTS = [
    "reset",
    "breusch-pagan",
    "white",
    "durbin-watson",
    "breusch-godfrey",
    "jarque-bera",
    "shapiro-wilk",
]
_TABLES = ("vif", "influence")


def configure(parser: ArgumentParser) -> None:
    add_model(parser)
    add = parser.add_argument_group("the checks").add_argument
    names = [*_TESTS, *_TABLES]
    add("--only", metavar="NAME", choices=names, help=f"one in full: {', '.join(names)}")
    add("--order", metavar="N", type=int, help="of --only breusch-godfrey; 1 by default")
    add("--alpha", type=float, default=0.05, help="of the tests; 0.05 by default")


def run(args: Namespace) -> Printable:
    if args.order is not None and args.only != "breusch-godfrey":
        raise PyregError("--order is the number of lags to test. Add --only breusch-godfrey.")
    fit = fit_of(args)
    if not args.only:
        return Check(fit, args.alpha, Shell(fit, args.file, reading(args)))
    options = {} if args.only in _TABLES else {"alpha": args.alpha}
    if args.order is not None:
        options["order"] = args.order
    diagnostic = getattr(import_module("..", __package__), args.only.replace("-", "_"))
    result: Printable = diagnostic(fit, **options)
    return result
