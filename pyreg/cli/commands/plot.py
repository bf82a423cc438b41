"""`pyreg plot`: of the data if no model is given, and otherwise of its fit or of a test."""

from __future__ import annotations

from typing import Any

from ...errors import PyregError
from ...explore.data_plots import DATA_KINDS
from ...explore.plot import KINDS, plot
from ...output.document import PICTURE_FORMATS, Printable
from ..data_file import add_file
from ..exploring import row_options
from ..model import MODEL_FLAGS, add_estimator, fit_of
from ..parser import Arguments, Parser
from ..values import split_outside_quotes

FORMATS = PICTURE_FORMATS
_ROW_FLAGS = ("--where", "--entity", "--time", "--consecutive", "--labels")


def configure(parser: Parser) -> None:
    add_file(parser)
    parser.add_argument(
        "formula",
        metavar="WHAT",
        help='a formula, for its fit or with --kind scatter; a variable such as "log(wage)", for '
        "its histogram; or with --time, variables joined by commas, for their series",
    )
    add_estimator(parser)
    add = parser.add_argument_group("the plot").add_argument
    kinds = list(dict.fromkeys([*KINDS, *DATA_KINDS]))
    add("--kind", metavar="KIND", choices=kinds, help=", ".join(kinds))
    add("--by", metavar="VARIABLE", action="append", help="a colour and a line for each group")
    add("--no-groups", action="store_true", help="one line, even if the model has a dummy")
    add("--bins", metavar="N", type=int, help="of a histogram of the data")
    add("--x", metavar="VARIABLE", help="what to draw the fit against; the first by default")
    add("--level", type=float, help="of the bands; 0.95 by default")
    add("--test", metavar="H0", help='draw the test of a hypothesis, such as "educ = 0.1"')


def run(args: Arguments) -> Printable:
    if "~" not in args.formula or args.kind in ("scatter", "series"):
        return _plot_of_data(args)
    args.refuse(["--bins"], "applies to a histogram of the data, such as that of one column")
    options: dict[str, Any] = {
        name: getattr(args, name)
        for name in ("kind", "x", "by", "level")
        if f"--{name}" in args.given
    }
    if args.no_groups:
        args.refuse(["--by"], "asks for groups, and --no-groups for none. Give only one")
        options["by"] = False
    fit = fit_of(args)
    return plot(fit.test(args.test) if args.test else fit, **options)


def _plot_of_data(args: Arguments) -> Printable:
    for_fits = [flag for flag in MODEL_FLAGS if flag not in _ROW_FLAGS]
    args.refuse(
        [*for_fits, "--x", "--level", "--test", "--no-groups"],
        "applies to a fit, not to a plot of data",
    )
    by, *more = args.by or [None]
    if more:
        raise PyregError("--by is given twice, but a plot of data is grouped by one variable.")
    variables = [text.strip() for text in split_outside_quotes(args.formula, ",")]
    what = variables if len(variables) > 1 else variables[0]
    return plot(args.file, what, kind=args.kind, by=by, bins=args.bins, **row_options(args))
