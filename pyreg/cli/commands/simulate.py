"""`pyreg simulate`."""

from __future__ import annotations

from ...output.document import Printable
from ...simulation.population import VIOLATIONS
from ...simulation.simulate import simulate
from ..model import add_model, fit_of
from ..parser import Arguments, Parser


def configure(parser: Parser) -> None:
    add_model(parser)
    add = parser.add_argument_group("the simulation").add_argument
    add("--samples", type=int, default=1000, help="1000 by default")
    add("--seed", type=int, default=1, help="1 by default")
    add("--violation", choices=tuple(VIOLATIONS), help="an assumption to break")
    add("--omit", metavar="TERM", help="fit each sample without this regressor")


def run(args: Arguments) -> Printable:
    args.refuse(["--cluster"], "does not apply: a simulation has no clustered errors")
    names = ("samples", "seed", "violation", "omit", "cov", "lags")
    return simulate(fit_of(args), **{name: getattr(args, name) for name in names})
