"""`pyreg check`: all the checks in brief, or one in full."""

from __future__ import annotations

from importlib import import_module

from ...diagnostics.check import Check
from ...diagnostics.next_steps import ShellCommands
from ...errors import PyregError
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
    "wooldridge",
    "overdispersion",
    "jarque-bera",
    "shapiro-wilk",
    "first-stage-f",
    "wu-hausman",
    "sargan",
    "hausman",
)
_FORMS = {"reset": ("wald", "lm"), "white": ("full", "fitted"), "hausman": ("contrast", "means")}
_TABLES = ("vif", "influence")


def configure(parser: Parser) -> None:
    add_model(parser)
    add = parser.add_argument_group("the checks").add_argument
    names = [*_TESTS, *_TABLES]
    add("--only", metavar="NAME", choices=names, help=f"one in full: {', '.join(names)}")
    add("--order", metavar="N", type=int, help="of --only breusch-godfrey; 1 by default")
    forms = "; ".join(f"{' or '.join(choices)} for {test}" for test, choices in _FORMS.items())
    add("--form", metavar="FORM", help=f"with --only, the first by default: {forms}")
    add("--alpha", type=float, default=0.05, help="of the tests; 0.05 by default")


def run(args: Arguments) -> Printable:
    if args.only != "breusch-godfrey":
        args.refuse(["--order"], "is the number of lags to test. Add --only breusch-godfrey")
    if args.only not in _FORMS:
        args.refuse(["--form"], "chooses a test's form. Add --only white, reset or hausman")
    if args.only == "hausman" and args.model != "random-effects":
        raise PyregError("--only hausman needs --model random-effects and --entity.")
    if args.only in _TABLES:
        args.refuse(["--alpha"], f"applies to a test, and {args.only} is a table. Leave it out")
    fit = fit_of(args)
    if not args.only:
        return Check(fit, args.alpha, ShellCommands(fit, args.file, reading(args)))
    given = [name for name in ("alpha", "order", "form") if f"--{name}" in args.given]
    options = {name: getattr(args, name) for name in given}
    diagnostic = getattr(import_module("...", __package__), args.only.replace("-", "_"))
    result: Printable = diagnostic(fit, **options)
    return result
