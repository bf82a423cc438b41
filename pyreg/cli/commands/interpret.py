"""`pyreg interpret`."""

from __future__ import annotations

from ...lessons.interpret import interpret
from ...output.document import Printable
from ..model import add_model, fit_of
from ..parser import Arguments, Parser


def configure(parser: Parser) -> None:
    add_model(parser)


def run(args: Arguments) -> Printable:
    return interpret(fit_of(args))
