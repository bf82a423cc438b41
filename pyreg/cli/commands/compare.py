"""`pyreg compare`."""

from __future__ import annotations

from ...lessons.compare import compare
from ...output.document import Printable
from ..data_file import add_file
from ..model import add_estimator, fit_of, with_formula
from ..parser import Arguments, Parser
from ..values import named_values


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
    add("--label", metavar="TERM=TEXT", action="append", help="a term's printed name; repeatable")
    add("--digits", metavar="N", type=int, help="decimal places; by default 4 significant digits")
    add("--caption", metavar="TEXT", help="the title of the table")
    add("--no-stars", action="store_true", help="leave out the marks of significance")
    add_estimator(parser)


def run(args: Arguments) -> Printable:
    if args.format in ("csv", "json"):
        args.refuse(["--no-stars"], f"has no effect: {args.format.upper()} has p-values, not stars")
    if args.format == "json":
        args.refuse(["--digits"], "has no effect: JSON has the numbers unrounded")
    labels = named_values("--label", args.label, '"educ=Years of school"')
    fits = [fit_of(with_formula(args, text)) for text in args.formulas]
    return compare(
        *fits,
        names=args.name,
        stars=not args.no_stars,
        digits=args.digits,
        labels=labels,
        caption=args.caption,
    )
