"""`pyreg explain`."""

from __future__ import annotations

from ...lessons.explain import explain
from ...output.document import Printable
from ..model import add_model, fit_of
from ..parser import Arguments, Parser


def configure(parser: Parser) -> None:
    add_model(parser)


def run(args: Arguments) -> Printable:
    return explain(fit_of(args))
