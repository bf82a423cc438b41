"""Choose the subcommand, run it, and turn bad input into one message and exit status 2."""

from __future__ import annotations

import argparse
import os
import re
import sys
from collections.abc import Sequence
from functools import partial
from itertools import takewhile
from typing import Any, NoReturn

from .. import __version__
from ..errors import PyregError, quote, require_choice, shorten
from ..output.document import format_of
from ..tables.text_file import replayable
from .arguments import add_model
from .estimating import (
    configure_compare,
    configure_describe,
    configure_fit,
    configure_nls,
    configure_predict,
    run_compare,
    run_describe,
    run_fit,
    run_nls,
    run_predict,
)
from .examining import (
    configure_bias,
    configure_check,
    configure_plot,
    configure_report,
    configure_simulate,
    run_bias,
    run_check,
    run_explain,
    run_interpret,
    run_plot,
    run_report,
    run_simulate,
)
from .printing import FORMATS, printable, require_other_file, write

# For each: its purpose, what adds its arguments, and what runs it.
COMMANDS = {
    "fit": ("fit a linear model and print its table", configure_fit, run_fit),
    "describe": ("summarise the columns of a file", configure_describe, run_describe),
    "predict": ("fit a model and predict new rows, with intervals", configure_predict, run_predict),
    "explain": ("show the work behind a fit, step by step", add_model, run_explain),
    "interpret": ("say what each coefficient means", add_model, run_interpret),
    "check": ("check the assumptions of a fit", configure_check, run_check),
    "compare": ("set several models side by side", configure_compare, run_compare),
    "bias": ("show what leaving a term out does to the others", configure_bias, run_bias),
    "simulate": (
        "draw many samples from a fit, and see bias and coverage",
        configure_simulate,
        run_simulate,
    ),
    "nls": ("fit a nonlinear model", configure_nls, run_nls),
    "plot": ("draw one plot of a fit, as SVG", configure_plot, run_plot),
    "report": (
        "write one page with estimates, meaning, checks, plots and work",
        configure_report,
        run_report,
    ),
}


class _Parser(argparse.ArgumentParser):
    """Its complaints are one line, like every other."""

    def __init__(self, prog: str, description: str, epilog: str | None = None) -> None:
        # With its width given, the formatter need not import shutil to ask the terminal.
        formatter = partial(argparse.RawDescriptionHelpFormatter, width=80)
        super().__init__(prog, None, description, epilog, [], formatter, allow_abbrev=False)

    def error(self, message: str) -> NoReturn:
        cause, sign, value = message.partition(" '")
        raise PyregError(f"{cause}{sign}{shorten(value)}. See {self.prog} --help.")

    def _check_value(self, action: argparse.Action, value: Any) -> None:
        if action.choices is not None:
            require_choice(action.option_strings[-1], value, action.choices)

    @property
    def flags(self) -> list[str]:
        return [flag for action in self._actions for flag in action.option_strings]


def main(argv: Sequence[str] | None = None) -> int:
    argv = sys.argv[1:] if argv is None else argv
    flags: list[str] = []
    try:
        try:
            parser = _parser(argv)
            flags = parser.flags
            _run(parser, argv[1:])
        finally:
            if sys.stdout:
                sys.stdout.flush()  # here, where a closed pipe can still be caught
    except PyregError as problem:
        return _complain(_with_flags(str(problem), flags))
    except KeyboardInterrupt:
        return 130
    except MemoryError:
        return _complain("There is not enough memory for this. Use fewer rows or terms.")
    except OSError as problem:
        # Python flushes standard output once more as it exits, which must not fail again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
        if isinstance(problem, BrokenPipeError):
            return 141
        return _complain(f"Cannot finish: {problem.strerror or problem}.")
    return 0


def _parser(argv: Sequence[str]) -> _Parser:
    """That of the command asked for. The others need not be built."""
    name = argv[0] if argv else "--help"
    if name.startswith("-"):
        commands = "".join(f"\n  {name:<11}{purpose}" for name, (purpose, _, _) in COMMANDS.items())
        parser = _Parser("pyreg", "Exact linear regression.", f"commands:{commands}")
        parser.usage = "pyreg COMMAND FILE ... (pyreg COMMAND --help says more)"
        parser.add_argument("--version", action="version", version=f"pyreg {__version__}")
        parser.parse_known_args([name])
        raise PyregError(f"A command such as fit comes first, not {quote(name)}. See pyreg --help.")
    require_choice("command", name, COMMANDS)
    purpose, configure, run = COMMANDS[name]
    parser = _Parser(f"pyreg {name}", purpose)
    parser.add_argument("--format", choices=FORMATS, help="by default, that of -o or else text")
    parser.add_argument("-o", "--output", metavar="PATH", help="write to this file")
    configure(parser)
    parser.set_defaults(run=run)
    return parser


def _run(parser: _Parser, argv: Sequence[str]) -> None:
    for word in takewhile("--".__ne__, argv):
        if word.startswith("--") and word[2:3].isalpha():
            require_choice("option", word.partition("=")[0], parser.flags)
    usual = parser.get_default("format") or "text"
    if sys.getfilesystemencoding() == "ascii":  # names are matched with a file's, which are UTF-8
        argv = [
            word
            if os.path.exists(word)
            else word.encode(errors="surrogateescape").decode(errors="replace")
            for word in argv
        ]
    args, extra = parser.parse_known_args(argv, argparse.Namespace(format=None))
    if extra:  # options may stand between the arguments; allowing for that takes longer
        args, extra = parser.parse_known_intermixed_args(argv, argparse.Namespace(format=None))
    if extra:
        raise PyregError(f"Unexpected {quote(' '.join(extra))}. Put a formula in quotes.")
    require_other_file(args.output, [args.file, getattr(args, "new", None)])
    args.file = replayable(args.file)
    write(args.run(args), args.format or format_of(args.output) or usual, args.output)


def _with_flags(message: str, flags: Sequence[str]) -> str:
    """The library's advice in the command line's terms: skip=2 becomes --skip 2."""

    def flag(match: re.Match[str]) -> str:
        if f"--{match[1]}" not in flags:
            return match[0]
        value = match[2] or ""
        is_word = value.strip('"').replace("-", "").isalnum()
        return " ".join(filter(None, [f"--{match[1]}", value.strip('"') if is_word else value]))

    # Quoted text is the user's own, and is matched only to be stepped over.
    return re.sub(r'"[^"]*"|(?<![\w(-])([a-z]+)=(?!=)("[^"]*"|\d+)?', flag, message)


def _complain(message: str) -> int:
    if sys.stderr:
        print(f"pyreg: {printable(message, sys.stderr)}", file=sys.stderr)
    return 2
