"""`pyreg plot`."""

from __future__ import annotations

from ...output.document import Printable
from ...output.formats import PICTURE_FORMATS
from ...plots.of_fits import KINDS, plot
from ..model import add_model, fit_of
from ..parser import Arguments, Parser

FORMATS = PICTURE_FORMATS


def configure(parser: Parser) -> None:
    add_model(parser)
    add = parser.add_argument_group("the plot").add_argument
    add("--kind", choices=KINDS, help="fit by default")
    add("--x", metavar="VARIABLE", help="what to draw the fit against; the first by default")
    add("--level", type=float, default=0.95, help="of the bands; 0.95 by default")
    add("--test", metavar="H0", help='draw the test of a hypothesis, such as "educ = 0.1"')


def run(args: Arguments) -> Printable:
    if args.test or args.kind not in (None, "fit"):
        args.refuse(["--level"], "applies to the bands of --kind fit only")
    fit = fit_of(args)
    return plot(fit.test(args.test) if args.test else fit, args.kind, x=args.x, level=args.level)
