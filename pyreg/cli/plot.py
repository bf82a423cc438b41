"""`pyreg plot FILE FORMULA --kind qq -o qq.svg`."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from ..diagnostics.plots import KINDS, plot
from ..output.document import Printable
from ..output.picture import require_svg_name
from .arguments import add_model, fit_of


def configure(parser: ArgumentParser) -> None:
    add_model(parser)
    add = parser.add_argument_group("the plot").add_argument
    add("--kind", choices=KINDS, help="fit by default")
    add("--x", metavar="VARIABLE", help="what to draw the fit against; the first by default")
    add("--level", type=float, default=0.95, help="of the bands; 0.95 by default")
    add("--test", metavar="H0", help='draw the test of a hypothesis, such as "educ = 0.1"')


def run(args: Namespace) -> Printable:
    require_svg_name(args.output)
    fit = fit_of(args)
    return plot(fit.test(args.test) if args.test else fit, args.kind, x=args.x, level=args.level)
