"""The commands that look at the data, and `plot`, which draws either the data or a fit."""

from __future__ import annotations

from ..errors import PyregError
from ..output.document import Printable
from .arguments import MODEL_FLAGS, ROW_OPTIONS, CommandLine, fit_of, function_of, row_options
from .parser import Arguments, named_values, split_outside_quotes


def describe(line: CommandLine) -> Printable:
    line.add_file()
    which = 'all by default; or an expression, such as "log(wage)", or "C(educ)" for counts'
    line.add_argument("columns", metavar="COLUMN", nargs="*", help=which)
    line.add_argument("--by", metavar="A[,B]", action="append", help="describe each group apart")
    line.add_flags("the rows", ROW_OPTIONS)
    args = line.read()
    by = [name.strip() for text in args.by or () for name in split_outside_quotes(text, ",")]
    return function_of("describe")(args.file, args.columns, by=by, **row_options(args))


def correlations(line: CommandLine) -> Printable:
    line.add_file()
    which = 'all numeric ones by default; or an expression, such as "log(wage)"'
    line.add_argument("columns", metavar="COLUMN", nargs="*", help=which)
    line.add_flags("the rows", ROW_OPTIONS)
    args = line.read()
    return function_of("correlations")(args.file, args.columns, **row_options(args))


def derive(line: CommandLine) -> Printable:
    line.add_file()
    example = 'such as "ratio = a / b"; a later one may use those before it'
    line.add_argument("definitions", metavar="NAME=EXPRESSION", nargs="+", help=example)
    line.add_flags("the rows", ROW_OPTIONS)
    args = line.read()
    variables = named_values("derive", args.definitions, '"ratio = a / b"')
    return function_of("derive")(args.file, variables, **row_options(args))


def dickey_fuller(line: CommandLine) -> Printable:
    line.add_argument("--trend", action="store_true", help="allow for a linear trend")
    args = _read_with_lags(line, "series", 'a column, or an expression such as "log(gdp)"')
    options = args.keywords(["lags", "trend", "alpha"]) | row_options(args)
    return function_of("dickey_fuller")(args.series, args.file, **options)


def choose_lags(line: CommandLine) -> Printable:
    line.add_model("ols")
    line.add_argument("--most", metavar="N", type=int, default=8, help="the last p; 8 by default")
    args = line.read()
    args.refuse(["--cov", "--lags", "--cluster"], "has no effect on AIC or BIC. Leave it out")
    options = args.keywords(["most", "weights", "absorb", "workers"]) | row_options(args)
    return function_of("choose_lags")(args.formula, args.file, **options)


def engle_granger(line: CommandLine) -> Printable:
    line.set_defaults(model="ols")
    args = _read_with_lags(line, "formula", 'in levels, such as "log(spending) ~ log(income)"')
    others = [flag for flag in MODEL_FLAGS if flag[2:] not in (*ROW_OPTIONS, "lags")]
    args.refuse(others, "does not apply to this test. Leave it out")  # they may be in the formula
    fit = function_of("ols")(args.formula, args.file, **row_options(args))
    return function_of("engle_granger")(fit, args.lags, alpha=args.alpha)


def _read_with_lags(line: CommandLine, tested: str, example: str) -> Arguments:
    """The arguments that the two tests of a unit root share."""
    line.add_file()
    add = line.add_argument
    add(tested, metavar=tested.upper(), help=example)
    add("--lags", metavar="N", type=int, default=0, help="earlier changes to add; 0 by default")
    add("--alpha", type=float, default=0.05, help="the significance level; 0.05 by default")
    line.add_flags("the rows", ROW_OPTIONS)
    return line.read()


def plot(line: CommandLine) -> Printable:
    from ..explore.data_plots import DATA_KINDS
    from ..explore.plot import KINDS

    line.add_file()
    line.add_argument(
        "formula",
        metavar="WHAT",
        help='a formula, for its fit or with --kind scatter; a variable such as "log(wage)", for '
        "its histogram; or with --time, variables joined by commas, for their series",
    )
    line.add_estimator()
    add = line.add_argument_group("the plot").add_argument
    kinds = list(dict.fromkeys([*KINDS, "coefficients", *DATA_KINDS]))
    add("--kind", metavar="KIND", choices=kinds, help=", ".join(kinds))
    add("--by", metavar="VARIABLE", action="append", help="a colour and a line for each group")
    add("--no-groups", action="store_true", help="one line, even if the model has a dummy")
    add("--bins", metavar="N", type=int, help="of a histogram of the data")
    add("--x", metavar="VARIABLE", help="what to draw the fit against, or the coefficients of")
    add("--level", type=float, help="of the bands; 0.95 by default")
    add("--test", metavar="H0", help='draw the test of a hypothesis, such as "educ = 0.1"')
    add("--steps", metavar="N", type=int, help="draw the forecast of so many periods")
    args = line.read()

    if "~" not in args.formula or args.kind in ("scatter", "series"):
        return _plot_of_data(args)
    args.refuse(["--bins"], "applies to a histogram of the data, such as that of one column")
    options = args.keywords(["kind", "x", "by", "level"])
    if args.no_groups:
        args.refuse(["--by"], "asks for groups, and --no-groups for none. Give only one")
        options["by"] = False
    fit = fit_of(args)
    if args.steps is not None:
        args.refuse(["--test"], "and --steps ask for two plots. Give only one")
        ahead = function_of("forecast")(fit, args.steps, None, options.pop("level", None) or 0.95)
        return function_of("plot")(ahead, **options)
    return function_of("plot")(fit.test(args.test) if args.test else fit, **options)


def _plot_of_data(args: Arguments) -> Printable:
    for_fits = [flag for flag in MODEL_FLAGS if flag[2:] not in ROW_OPTIONS]
    args.refuse(
        [*for_fits, "--x", "--level", "--test", "--steps", "--no-groups"],
        "applies to a fit, not to a plot of data",
    )
    by, *more = args.by or [None]
    if more:
        raise PyregError("--by is given twice, but a plot of data is grouped by one variable.")
    variables = [text.strip() for text in split_outside_quotes(args.formula, ",")]
    what = variables if len(variables) > 1 else variables[0]
    options = args.keywords(["kind", "bins"]) | row_options(args)
    return function_of("plot")(args.file, what, by=by, **options)
