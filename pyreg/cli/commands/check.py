"""`pyreg check`: all the checks in brief, or one in full."""

from __future__ import annotations

from importlib import import_module

from ...diagnostics.verdicts.check import Check
from ...diagnostics.verdicts.commands import Shell
from ...output.document import Printable
from ..data_file import reading
from ..model import add_model, fit_of
from ..parser import Arguments, Parser

# Each is the function of that name in pyreg, with _ for -.
_TESTS = (
    "reset",
    "breusch-pagan",
    "white",
    "durbin-watson",
    "breusch-godfrey",
    "jarque-bera",
    "shapiro-wilk",
    "first-stage-f",
    "wu-hausman",
    "sargan",
)
_TABLES = ("vif", "influence")


def configure(parser: Parser) -> None:
    add_model(parser)
    add = parser.add_argument_group("the checks").add_argument
    names = [*_TESTS, *_TABLES]
    add("--only", metavar="NAME", choices=names, help=f"one in full: {', '.join(names)}")
    add("--order", metavar="N", type=int, help="of --only breusch-godfrey; 1 by default")
    add("--alpha", type=float, default=0.05, help="of the tests; 0.05 by default")


def run(args: Arguments) -> Printable:
    if args.only != "breusch-godfrey":
        args.refuse(["--order"], "is the number of lags to test. Add --only breusch-godfrey")
    if args.only in _TABLES:
        args.refuse(["--alpha"], f"applies to a test, and {args.only} is a table. Leave it out")
    fit = fit_of(args)
    if not args.only:
        return Check(fit, args.alpha, Shell(fit, args.file, reading(args)))
    options = {
        name: getattr(args, name) for name in ("alpha", "order") if f"--{name}" in args.given
    }
    diagnostic = getattr(import_module("...", __package__), args.only.replace("-", "_"))
    result: Printable = diagnostic(fit, **options)
    return result
