"""`pyreg report FILE FORMULA -o report.html`."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from ..lessons.report import report
from ..output.document import Printable
from .arguments import add_model, fit_of


def configure(parser: ArgumentParser) -> None:
    add_model(parser)
    parser.set_defaults(format="html")


def run(args: Namespace) -> Printable:
    return report(fit_of(args))
