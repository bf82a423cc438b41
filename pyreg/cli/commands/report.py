"""`pyreg report`."""

from __future__ import annotations

from ...lessons.report import report
from ...output.document import Printable
from ..model import add_model, fit_of
from ..parser import Arguments, Parser

FORMATS = ("html", "text", "markdown", "latex", "json")


def configure(parser: Parser) -> None:
    add_model(parser)


def run(args: Arguments) -> Printable:
    return report(fit_of(args))
