"""`pyreg compare`."""

from __future__ import annotations

from ...errors import PyregError, quote
from ...lessons.compare import compare
from ...models.fit import Fit
from ...output.document import Printable
from ..data_file import add_file
from ..model import add_estimator, fit_of, with_formula
from ..parser import Arguments, Parser


def configure(parser: Parser) -> None:
    add_file(parser)
    add = parser.add_argument
    add(
        "formulas",
        metavar="FORMULA",
        nargs="+",
        help='flags for one model go inside its quotes: "y ~ x --where female == 1 --cov HC1"',
    )
    add("--name", action="append", help="the heading of a column; repeat for each model")
    add("--no-stars", action="store_true", help="leave out the marks of significance")
    add_estimator(parser)


def run(args: Arguments) -> Printable:
    models = [with_formula(args, text) for text in args.formulas]
    fits = [fit_of(model) for model in models]
    if any(model.absorb for model in models):  # the data are a panel, then
        for model, fit in zip(models, fits):
            if isinstance(fit, Fit) and fit.design.uses_order and not (model.entity or model.time):
                raise PyregError(
                    f"In {quote(fit.formula)}, lags would run from one unit into the next. "
                    "Name the unit with entity= and the period with time=."
                )
    return compare(*fits, names=args.name, stars=not args.no_stars)
