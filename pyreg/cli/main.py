"""Choose the command, run it, and turn bad input into one message and exit status 2."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Sequence
from importlib import import_module
from types import ModuleType
from typing import NoReturn

from .. import __version__
from ..errors import PyregError, quote, require_choice
from ..output.characters import for_encoding
from ..output.document import DOCUMENT_FORMATS, Printable
from .commands import COMMANDS
from .parser import Arguments, Parser
from .printing import chosen_format, encoding_of, require_other_file, write

# A shell reports 128 plus the signal's number for a program that a signal ends.
BAD_INPUT, INTERRUPTED, PIPE_CLOSED = 2, 130, 141


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv) or ["--help"]
    flags: list[str] = []
    try:
        try:
            command, parser = _command_and_parser(words[0])
            flags = parser.flags
            return _run(command, parser.parse([_as_utf8(word) for word in words[1:]]))
        finally:
            if sys.stdout:
                sys.stdout.flush()  # here, where a closed pipe can still be caught
    except PyregError as problem:
        return _complain(_with_flags(str(problem), flags))
    except KeyboardInterrupt:
        return INTERRUPTED
    except MemoryError:
        return _complain("There is not enough memory for this. Use fewer rows or terms.")
    except OSError as problem:
        # Python flushes standard output once more as it exits, which must not fail again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
        if isinstance(problem, BrokenPipeError):
            return PIPE_CLOSED
        return _complain(f"Cannot finish: {problem.strerror or problem}.")


def _command_and_parser(name: str) -> tuple[ModuleType, Parser]:
    if name.startswith("-"):
        _help_or_version(name)
    require_choice("command", name, COMMANDS)
    purpose, module = COMMANDS[name]
    command = import_module(f".commands.{module}", __package__)
    formats = getattr(command, "FORMATS", DOCUMENT_FORMATS)
    parser = Parser(f"pyreg {name}", purpose)
    parser.set_defaults(command=name, formats=formats)
    parser.add_argument("--format", choices=formats, help=f"by default -o's, or else {formats[0]}")
    parser.add_argument("-o", "--output", metavar="PATH", help="write to this file")
    command.configure(parser)
    return command, parser


def _help_or_version(flag: str) -> NoReturn:
    width = max(map(len, COMMANDS))
    lines = [f"  {name:<{width}}  {purpose}" for name, (purpose, _) in COMMANDS.items()]
    parser = Parser("pyreg", "Exact linear regression.", "\n".join(["commands:", *lines]))
    parser.usage = "pyreg COMMAND FILE ... (pyreg COMMAND --help says more)"
    parser.add_argument("--version", action="version", version=f"pyreg {__version__}")
    parser.parse_known_args([flag])  # --help and --version print and exit here
    raise PyregError(f"A command such as fit comes first, not {quote(flag)}. See pyreg --help.")


def _as_utf8(word: str) -> str:
    """In an ASCII locale a typed name must still match the header of a file, which is UTF-8."""
    if sys.getfilesystemencoding() != "ascii" or os.path.exists(word):
        return word
    return word.encode(errors="surrogateescape").decode(errors="replace")


def _run(command: ModuleType, args: Arguments) -> int:
    args.format = chosen_format(args.format, args.output, args.formats)
    if getattr(args, "formula", None):
        from .model import with_formula

        args = with_formula(args, args.formula)
    passed_over: dict[str, str] = {}
    if getattr(args, "file", None) is not None:
        from ..tables.csv_layout import SENTENCES_BY_FILE
        from ..tables.text_file import replayable

        require_other_file(args.output, [args.file, getattr(args, "new", None)])
        args.file = replayable(args.file)
        SENTENCES_BY_FILE.set(passed_over)
    result = command.run(args)
    write(result, args.format, args.output)
    for sentence in filter(None, passed_over.values()):
        _add_unless_said(sentence, result, args)
    return int(command.exit_status(result)) if hasattr(command, "exit_status") else 0


def _add_unless_said(sentence: str, result: Printable, args: Arguments) -> None:
    """No line of a file is passed over in silence, whatever the command and the format."""
    is_document = args.format in ("text", "markdown", "latex", "html", "json")
    if is_document and "".join(sentence.split()) in "".join(result.to_text().split()):
        return
    stream = sys.stdout if args.format == "text" and not args.output else sys.stderr
    if stream:
        print(for_encoding(f"\n{sentence}", encoding_of(stream)), file=stream)


def _with_flags(message: str, flags: Sequence[str]) -> str:
    """The library's advice in the command line's terms: skip=2 becomes --skip 2."""

    def as_flag(match: re.Match[str]) -> str:
        flag, value = f"--{match['keyword']}".replace("_", "-"), match["value"]
        if flag not in flags:
            return match[0]
        if value in (None, "True"):
            return flag
        bare = value.strip('"')
        needs_quotes = not bare.replace("-", "").isalnum()
        return f"{flag} {value if needs_quotes else bare}"

    users_text = r'"[^"]*"'  # matched only to be stepped over
    keyword_and_value = r'(?<![\w(-])(?P<keyword>[a-z_]+)=(?!=)(?P<value>"[^"]*"|\d+|True)?'
    return re.sub(f"{users_text}|{keyword_and_value}", as_flag, message)


def _complain(message: str) -> int:
    if sys.stderr:
        print(f"pyreg: {for_encoding(message, encoding_of(sys.stderr))}", file=sys.stderr)
    return BAD_INPUT
