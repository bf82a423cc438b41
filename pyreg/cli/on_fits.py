"""The commands that work on a fit. Each adds its arguments, reads them and returns a printout."""

from __future__ import annotations

from typing import Any

from ..errors import PyregError
from ..output.document import Printable
from ..tables.options import READ_OPTIONS
from .arguments import MODEL_FLAGS, CommandLine, fit_of, function_of
from .fit import add_effects, effects_of
from .parser import Arguments, named_values

# Each is the function of that name in pyreg, with _ for -.
_TESTS = (
    *("reset", "breusch-pagan", "white", "overdispersion", "jarque-bera", "shapiro-wilk"),
    *("durbin-watson", "breusch-godfrey", "wooldridge", "hausman"),
    *("first-stage-f", "wu-hausman", "sargan"),
)
_FORMS = {"reset": ("wald", "lm"), "white": ("full", "fitted"), "hausman": ("contrast", "means")}
_TABLES = ("vif", "influence")
# These hold for a second file too. One file's title or footer says nothing about another's.
_NOTATION = ("sep", "decimal", "thousands", "encoding", "dates", "missing", "not_missing")
_SIMULATION_OPTIONS = (
    *("n", "sigma", "samples", "seed", "violation", "strength", "relevance", "omit"),
    *("cov", "lags", "level"),
)


def of_fit(line: CommandLine) -> Printable:
    """Any command that only passes the fit to pyreg's function of the same name."""
    line.add_model()
    return function_of(line.name)(fit_of(line.read()))


def augment(line: CommandLine) -> Printable:
    line.add_model()
    add = line.add_argument
    add("--fitted", metavar="NAME", default="fitted", help="another name for that column")
    add("--residual", metavar="NAME", default="residual", help="another name for that column")
    args = line.read()
    return function_of("augment")(fit_of(args), fitted=args.fitted, residual=args.residual)


def predict(line: CommandLine) -> Printable:
    line.add_model()
    add = line.add_mutually_exclusive_group(required=True).add_argument
    add("--at", metavar="NAME=VALUE", action="append", help="one new row; repeat, or use commas")
    add("--new", metavar="FILE", help="a file of new rows, with the same separator and numbers")
    line.add_argument("--level", type=float, default=0.95, help="0.95 by default")
    args = line.read()

    if args.at:
        row = named_values("--at", args.at, "educ=16")
        fit = fit_of(args)
        _require_used(row, fit)
        return function_of("predictions")(fit, row, args.level)
    return function_of("predictions")(fit_of(args), _new_rows(args), args.level)


def _new_rows(args: Arguments) -> object:
    options = args.keywords(READ_OPTIONS if args.new == args.file else _NOTATION)
    return function_of("read_csv")(args.new, **options) if args.new else None


def forecast(line: CommandLine) -> Printable:
    line.add_model()
    add = line.add_argument
    add("--steps", metavar="N", type=int, default=1, help="periods ahead; 1 by default")
    add("--new", metavar="FILE", help="the future of the other regressors, a row for each period")
    add("--level", type=float, default=0.95, help="0.95 by default")
    args = line.read()
    return function_of("forecast")(fit_of(args), args.steps, _new_rows(args), args.level)


def backtest(line: CommandLine) -> Printable:
    line.add_model()
    line.add_argument("condition", metavar="ROWS", help='those to forecast, as "year >= 1997"')
    args = line.read()
    return function_of("backtest")(fit_of(args), args.condition)


def _require_used(row: dict[str, str], fit: Any) -> None:
    """A value that the model ignores is most likely a slip."""
    from ..fitting.estimates import UnknownTerm, find_term
    from ..formula.expression import NEED_ORDER
    from ..tables.source import Names

    lags = [part.typed for part in fit.design.formula.nodes if part.op in NEED_ORDER]
    sources = [recipe.args[0].typed for recipe in fit.ready_made.recipes.values()]  # of lsales
    for name in row:
        try:
            find_term(name, set(lags))
        except UnknownTerm:
            Names(list(dict.fromkeys([*fit.design.columns, *lags, *sources]))).resolve(name)


def change(line: CommandLine) -> Printable:
    line.add_model()
    add = line.add_argument
    add("changes", metavar="NAME=CHANGE", nargs="+", help="such as educ=4, price=10%% or city=Ames")
    add("--at", metavar="NAME=VALUE", action="append", help="the start; repeat, or use commas")
    add("--level", type=float, default=0.95, help="0.95 by default")
    args = line.read()
    changes = named_values("change", args.changes, "educ=4")
    at = named_values("--at", args.at, "exper=10")
    return function_of("change")(fit_of(args), changes, at, args.level)


def bias(line: CommandLine) -> Printable:
    line.add_model()
    line.add_argument("--omit", metavar="TERM", action="append", required=True, help="repeatable")
    args = line.read()
    return function_of("omitted_variable_bias")(fit_of(args), args.omit)


def compare(line: CommandLine) -> Printable:
    line.add_file()
    add = line.add_argument
    own = 'flags for one model go inside its quotes: "y ~ x --where female == 1 --cov HC1"'
    add("formulas", metavar="FORMULA", nargs="+", help=own)
    add("--name", action="append", help="the heading of a column; repeat for each model")
    add("--label", metavar="TERM=TEXT", action="append", help="a term's printed name; repeatable")
    add("--digits", metavar="N", type=int, help="decimal places; by default 4 significant digits")
    add("--caption", metavar="TEXT", help="the title of the table")
    add("--no-stars", action="store_true", help="leave out the marks of significance")
    add_effects(line)
    line.add_estimator()
    args = line.read()

    if args.format in ("csv", "json"):
        args.refuse(["--no-stars"], f"has no effect: {args.format.upper()} has p-values, not stars")
    if args.format == "json":
        args.refuse(["--digits"], "has no effect: JSON has the numbers unrounded")
    labels = named_values("--label", args.label, '"educ=Years of school"')
    fits = [fit_of(line.with_formula(args, text)) for text in args.formulas]
    if args.marginal_effects or args.at:
        fits = [effects_of(fit, args) for fit in fits]
    options = args.keywords(["digits", "caption"]) | {"names": args.name, "labels": labels}
    return function_of("compare")(*fits, stars=not args.no_stars, **options)


def check(line: CommandLine) -> Printable:
    from ..diagnostics.check import Check
    from ..diagnostics.next_steps import ShellCommands

    line.add_model()
    add = line.add_argument_group("the checks").add_argument
    names = [*_TESTS, *_TABLES]
    add("--only", metavar="NAME", choices=names, help=f"one in full: {', '.join(names)}")
    add("--order", metavar="N", type=int, help="of --only breusch-godfrey; 1 by default")
    forms = "; ".join(f"{' or '.join(choices)} for {test}" for test, choices in _FORMS.items())
    add("--form", metavar="FORM", help=f"with --only, the first by default: {forms}")
    add("--alpha", type=float, default=0.05, help="of the tests; 0.05 by default")
    args = line.read()

    if args.only != "breusch-godfrey":
        args.refuse(["--order"], "is the number of lags to test. Add --only breusch-godfrey")
    if args.only not in _FORMS:
        args.refuse(["--form"], "chooses a test's form. Add --only white, reset or hausman")
    if args.only in _TABLES:
        args.refuse(["--alpha"], f"applies to a test, and {args.only} is a table. Leave it out")
    fit = fit_of(args)
    if not args.only:
        return Check(fit, args.alpha, ShellCommands(fit, args.file, args.keywords(READ_OPTIONS)))
    given = [name for name in ("alpha", "order", "form") if f"--{name}" in args.given]
    return function_of(args.only)(fit, **args.keywords(given))


def simulate(line: CommandLine) -> Printable:
    from ..lessons.simulated_samples import VIOLATIONS

    line.add_file(is_optional=True)
    either = 'a formula to fit to FILE, or an equation such as "y = 1 + 0.5*x"'
    line.add_argument("formula", metavar="MODEL", help=either)
    line.add_estimator()
    add = line.add_argument_group("the simulation").add_argument
    add("--n", type=int, help="rows, for an equation with no FILE; 50 by default")
    add("--sigma", type=float, help="of the errors; by default the fit's, or 1")
    add("--samples", type=int, help="1000 by default")
    add("--seed", type=int, help="1 by default")
    add("--violation", choices=VIOLATIONS, help="an assumption to break")
    add("--strength", type=float, help="of the violation, below 1; 0.7 by default")
    add("--relevance", type=float, help="of the instrument, for endogeneity; 0.7 by default")
    add("--omit", metavar="TERM", help="fit each sample without this regressor")
    add("--level", type=float, help="of the intervals; 0.95 by default")
    args = line.read()

    args.refuse(["--cluster"], "does not apply: a simulation has no clustered errors")
    if args.violation is None:
        args.refuse(["--strength"], "needs --violation")
    options = args.keywords(_SIMULATION_OPTIONS)
    if "~" in args.formula:
        if args.file is None:
            raise PyregError('A formula needs a FILE. Without one, give an equation: "y = 2*x".')
        return function_of("simulate")(fit_of(args), **options)
    of_a_fit = [flag for flag in MODEL_FLAGS if flag not in ("--cov", "--lags")]
    args.refuse(of_a_fit, "needs a formula to fit, not an equation")
    if args.file is None:
        args.refuse([f"--{name}".replace("_", "-") for name in READ_OPTIONS], "needs a FILE")
        return function_of("simulate")(args.formula, **options)
    data = function_of("read_csv")(args.file, **args.keywords(READ_OPTIONS))
    return function_of("simulate")(args.formula, data, **options)
