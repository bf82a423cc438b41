"""`pyreg nls FILE FORMULA --start b1=1,b2=1`."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from typing import Any

from ..errors import PyregError, quote
from ..inference import ALTERNATIVES
from ..models.nonlinear import nls
from ..output.document import Block, Printable
from .arguments import add_file, reading


def configure(parser: ArgumentParser) -> None:
    add_file(parser)
    add = parser.add_argument
    add("formula", metavar="FORMULA", help='such as "y ~ b1*(1 - exp(-b2*x))"')
    add("--start", metavar="NAME=VALUE", action="append", help="repeat, or join with commas")
    add("--weights", metavar="COLUMN", help="inverse-variance weights")
    add("--level", type=float, default=0.95, help="of the intervals; 0.95 by default")
    add("--test", metavar="H0", action="append", default=[], help='such as "b1 + b2 = 1"')
    add("--alternative", choices=ALTERNATIVES, default="two-sided", help="of --test")
    add("--alpha", type=float, default=0.05, help="of --test; 0.05 by default")


def run(args: Namespace) -> Printable:
    return _Printout(args)


def _start(options: list[str]) -> dict[str, str]:
    start = {}
    for pair in (pair for option in options for pair in option.split(",")):
        name, sign, value = map(str.strip, pair.partition("="))
        if not (name and sign) or name in start:
            raise PyregError(f"--start takes each parameter once, as in b1=0.5, not {quote(pair)}.")
        start[name] = value
    return start


class _Printout(Printable):
    def __init__(self, args: Namespace) -> None:
        start, self.level = _start(args.start or []), args.level
        self.fit = nls(args.formula, args.file, start, weights=args.weights, **reading(args))
        self.tests = [self.fit.test(text, args.alternative, args.alpha) for text in args.test]

    def blocks(self) -> list[Block]:
        return self.fit.blocks(self.level) + [part for test in self.tests for part in test.blocks()]

    def to_dict(self) -> dict[str, Any]:
        numbers = self.fit.to_dict() | {"conf_int": dict(self.fit.conf_int(self.level))}
        return numbers | ({"tests": [test.to_dict() for test in self.tests]} if self.tests else {})
