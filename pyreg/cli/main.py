"""Choose the subcommand, run it, and turn bad input into one message and exit status 2."""

from __future__ import annotations

import argparse
import sys
from collections.abc import Sequence
from importlib import import_module

from .. import __version__
from ..errors import PyregError
from .printing import FORMATS, write

COMMANDS = {
    "fit": "fit a linear model and print its table",
    "describe": "summarise the columns of a file",
}


def main(argv: Sequence[str] | None = None) -> int:
    argv = sys.argv[1:] if argv is None else argv
    parser = argparse.ArgumentParser(prog="pyreg", description="Exact linear regression.")
    parser.add_argument("--version", action="version", version=f"pyreg {__version__}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for name, purpose in COMMANDS.items():
        command = commands.add_parser(name, help=purpose, description=purpose)
        if name in argv[:1]:  # the others need not be imported
            module = import_module(f".{name}", __package__)
            command.add_argument("--format", choices=FORMATS, help="text by default")
            command.add_argument("-o", "--output", metavar="PATH", help="write to this file")
            module.configure(command)
            command.set_defaults(run=module.run)
    args = parser.parse_args(argv)
    try:
        write(args.run(args), args.format, args.output)
    except PyregError as problem:
        print(f"pyreg: {problem}", file=sys.stderr)
        return 2
    return 0
