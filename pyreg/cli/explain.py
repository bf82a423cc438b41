"""`pyreg explain FILE FORMULA`."""

from __future__ import annotations

from argparse import Namespace

from ..lessons.explain import explain
from ..output.document import Printable
from .arguments import add_model, fit_of

configure = add_model


def run(args: Namespace) -> Printable:
    return explain(fit_of(args))
