"""The table of commands. Run one, and turn bad input into one message and exit status 2."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Container, Sequence
from importlib import import_module
from typing import NamedTuple, NoReturn

from .. import __version__
from ..errors import PyregError, quote, require_choice
from ..output.characters import for_encoding
from ..output.document import DOCUMENT_FORMATS, PICTURE_FORMATS, Printable
from ..tables.csv_layout import SENTENCES_BY_FILE
from ..tables.progress import show_progress
from .arguments import ESTIMATORS, CommandLine
from .parser import Arguments, Parser
from .printing import encoding_of, write

# A shell reports 128 plus the signal's number for a program that a signal ends.
BAD_INPUT, INTERRUPTED, PIPE_CLOSED = 2, 130, 141


class Command(NamedTuple):
    function: str  # with its module in this folder, which is imported only when it runs
    purpose: str
    formats: Sequence[str] = DOCUMENT_FORMATS  # the first is the default


_DATA_FORMATS = ("csv", "json", "text", "markdown", "latex", "html", "docx")
_PAGE_FORMATS = ("html", "text", "markdown", "latex", "json", "docx")

COMMANDS = {
    "fit": Command("fit.fit", "fit a linear model and print its table"),
    **{name: Command("fit.fit", it.purpose) for name, it in ESTIMATORS.items() if name != "ols"},
    "from-sums": Command("fit.from_sums", "fit a linear model from the sums of its data"),
    "reported": Command("fit.reported", "work from a printed table of estimates"),
    "describe": Command("on_data.describe", "summarise the columns of a file"),
    "correlations": Command("on_data.correlations", "correlate each pair of columns"),
    "derive": Command("on_data.derive", "write the table with new columns", _DATA_FORMATS),
    "augment": Command("on_fits.augment", "write the table with its residuals", _DATA_FORMATS),
    "predict": Command("on_fits.predict", "fit a model and predict new rows, with intervals"),
    "forecast": Command("on_fits.forecast", "forecast the periods after the sample"),
    "backtest": Command("on_fits.backtest", "forecast past periods from the rows before them"),
    "explain": Command("on_fits.of_fit", "show the work behind a fit, step by step"),
    "interpret": Command("on_fits.of_fit", "say what each coefficient means"),
    "change": Command("on_fits.change", "give the predicted change when some variables move"),
    "check": Command("on_fits.check", "check the assumptions of a fit"),
    "dickey-fuller": Command("on_data.dickey_fuller", "test a series for a unit root"),
    "engle-granger": Command("on_data.engle_granger", "test a fit's series for cointegration"),
    "choose-lags": Command("on_data.choose_lags", "find the best p in lag(y, 1:p), by AIC and BIC"),
    "compare": Command("on_fits.compare", "set several models side by side"),
    "bias": Command("on_fits.bias", "show what leaving a term out does to the others"),
    "simulate": Command("on_fits.simulate", "draw many samples, and see bias and coverage"),
    "plot": Command("on_data.plot", "draw the data, a fit or a test", PICTURE_FORMATS),
    "report": Command("on_fits.of_fit", "write one page on a fit", _PAGE_FORMATS),
    "audit": Command("audit.audit", "check a least-squares routine against the theorems"),
}


def main(argv: Sequence[str] | None = None) -> int:
    name, *words = list(sys.argv[1:] if argv is None else argv) or ["--help"]
    line = None
    try:
        try:
            if name.startswith("-"):
                _help_or_version(name)
            require_choice("command", name, COMMANDS)
            function, purpose, formats = COMMANDS[name]
            line = CommandLine(name, purpose, formats, words)
            return _run(function, line, words)
        finally:
            if sys.stdout:
                sys.stdout.flush()  # here, where a closed pipe can still be caught
    except PyregError as problem:
        return _complain(_with_flags(str(problem), line.flags if line else []))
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


def _help_or_version(flag: str) -> NoReturn:
    width = max(map(len, COMMANDS))
    lines = [f"  {name:<{width}}  {command.purpose}" for name, command in COMMANDS.items()]
    parser = Parser("pyreg", "Exact linear regression.", "\n".join(["commands:", *lines]))
    parser.usage = "pyreg COMMAND FILE ... (pyreg COMMAND --help says more)"
    parser.add_argument("--version", action="version", version=f"pyreg {__version__}")
    parser.parse_known_args([flag])  # --help and --version print and exit here
    raise PyregError(f"A command such as fit comes first, not {quote(flag)}. See pyreg --help.")


def _run(function: str, line: CommandLine, words: list[str]) -> int:
    passed_over: dict[str, str] = {}
    SENTENCES_BY_FILE.set(passed_over)
    module, name = function.split(".")
    is_typed_in = "-" in words and os.isatty(0)  # the line would be drawn over the typing
    end_progress = show_progress() if os.isatty(2) and not is_typed_in else lambda: None
    try:
        result = getattr(import_module(f".{module}", __package__), name)(line)
        write(result, line.args.format, line.args.output, end_progress)
    finally:
        end_progress()
    for sentence in filter(None, passed_over.values()):
        _add_unless_said(sentence, result, line.args)
    return line.exit_status


def _add_unless_said(sentence: str, result: Printable, args: Arguments) -> None:
    """No line of a file is passed over in silence, whatever the command and the format."""
    is_document = args.format in ("text", "markdown", "latex", "html", "json")
    if is_document and "".join(sentence.split()) in "".join(result.to_text().split()):
        return
    stream = sys.stdout if args.format == "text" and not args.output else sys.stderr
    if stream:
        print(for_encoding(f"\n{sentence}", encoding_of(stream)), file=stream)


def _with_flags(message: str, flags: Container[str]) -> str:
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
