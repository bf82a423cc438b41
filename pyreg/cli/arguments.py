"""The arguments that several subcommands share."""

from __future__ import annotations

import re
from argparse import ArgumentParser, Namespace
from typing import Any

from ..estimators.ols import ols
from ..models.fit import Fit
from ..models.options import COVARIANCES, Options
from ..tables.reading import CHOICES, READ_OPTIONS


def add_file(parser: ArgumentParser) -> None:
    parser.add_argument(
        "file", metavar="FILE", help="a CSV file, - for standard input, or example:NAME"
    )
    add = parser.add_argument_group("reading the file").add_argument
    add("--sep", metavar="CHAR", help="the separator, such as | or tab; found by default")
    add("--decimal", metavar="CHAR", help="the decimal mark: . or ,")
    add("--thousands", metavar="CHAR", help="the thousands separator")
    add("--encoding", metavar="NAME", help="such as cp1252; UTF-8 by default")
    add("--skip", metavar="N", type=int, help="lines to pass over above the header")
    add("--names", metavar="A,B,...", help="the names of the columns, if there is no header")
    add("--units", metavar="N", type=int, help="rows to pass over just below the header")
    add("--footer", metavar="N", type=int, help="lines of notes to pass over at the end")
    add("--totals", choices=CHOICES["totals"], help="what to do with rows that look like totals")
    add("--ragged", choices=CHOICES["ragged"], help="what to do with short or long rows")
    add("--quotes", choices=CHOICES["quotes"], help="what to do with a quote that seems unclosed")
    add("--dates", choices=CHOICES["dates"], help="the order of day and month")
    add(
        "--missing",
        metavar="MARK",
        action="append",
        help="a mark for missing, in place of the usual ones",
    )


def add_model(parser: ArgumentParser) -> None:
    """FILE, FORMULA and the options of `ols`."""
    add_file(parser)
    parser.add_argument("formula", metavar="FORMULA", help='such as "log(wage) ~ educ + exper^2"')
    add_estimator(parser)


def add_estimator(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("the estimator").add_argument
    add("--where", metavar="CONDITION", help='use only these rows, such as "educ > 0"')
    add("--weights", metavar="COLUMN", help="inverse-variance weights")
    add("--cov", metavar="KIND", help=f"robust standard errors: {', '.join(COVARIANCES)}")
    add("--lags", metavar="N", type=int, help="the window of HAC")
    add("--cluster", metavar="COLUMN", help="cluster the standard errors")
    add("--absorb", metavar="A[,B]", action="append", help="fixed effects of these columns")
    add("--entity", metavar="COLUMN", help="the unit of a panel")
    add("--time", metavar="COLUMN", help="the period: integers or dates")
    add("--labels", choices=("merge", "distinct"), help='whether "North" and "north" are one level')
    add("--workers", metavar="N", type=int, help="processes to spread a large file over")


def reading(args: Namespace) -> dict[str, Any]:
    return {name: getattr(args, name) for name in READ_OPTIONS}


def fit_of(args: Namespace, formula: str | None = None) -> Fit:
    options = {name: getattr(args, name) for name in Options._fields}
    if args.absorb:
        options["absorb"] = [name for text in args.absorb for name in _names(text)]
    return ols(formula or args.formula, args.file, **options, **reading(args))


def _names(text: str) -> list[str]:
    """Names joined by commas. One that has a comma in it goes in backticks, as in a formula."""
    return [name.strip(" `") for name in re.findall(r"(?:`[^`]*`|[^,])+", text)] or [text]
