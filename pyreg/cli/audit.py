"""`pyreg audit module:function`: check someone's least-squares routine, and exit 1 if it fails."""

from __future__ import annotations

import io
import sys
from contextlib import redirect_stdout
from importlib import import_module
from importlib.util import module_from_spec, spec_from_file_location
from operator import attrgetter
from pathlib import Path
from types import ModuleType
from typing import Any

from .. import testing
from ..errors import PyregError, quote, shorten, suggestion
from ..output.document import Printable
from .arguments import CommandLine
from .printing import require_other_file


def audit(line: CommandLine) -> Printable:
    what = "a function of X and y, as in homework:ols or path/homework.py:ols; its code is run"
    line.add_argument("routine", metavar="MODULE:FUNCTION", help=what)
    line.add_argument("--seed", type=int, default=1, help="of the generated data")
    args = line.read()

    place, _, name = args.routine.rpartition(":")
    if not place or not name:
        raise PyregError(
            f"Name a module and a function, as in homework:ols, not {quote(args.routine)}."
        )
    module = _imported(place)
    require_other_file(args.output, [getattr(module, "__file__", None)])
    verdict = testing.audit(_function(module, name, place), seed=args.seed)
    line.exit_status = 0 if verdict.passed else 1
    return verdict


def _imported(place: str) -> ModuleType:
    """A file, or a module as `python -m` would find it. What it prints would spoil the report."""
    is_file = place.endswith(".py")
    if is_file and not Path(place).is_file():
        raise PyregError(f"There is no file {quote(place)}. Check its name and its folder.")
    folder = Path(place).parent if is_file else Path()
    sys.path.insert(0, str(folder.resolve()))
    try:
        with redirect_stdout(io.StringIO()):
            return _run_file(place) if is_file else import_module(place)
    except (Exception, SystemExit) as error:
        raise PyregError(
            f"Importing {quote(place)} raised {type(error).__name__}: {shorten(error)}. "
            "Give a module or a .py file that Python can import from this folder."
        ) from None


def _run_file(path: str) -> ModuleType:
    # The file's own name might be that of a module which is already imported.
    spec = spec_from_file_location("audited_file", path)
    assert spec and spec.loader
    module = sys.modules[spec.name] = module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def _function(module: ModuleType, name: str, place: str) -> Any:
    try:
        return attrgetter(name)(module)
    except AttributeError:
        known = [key for key, value in vars(module).items() if callable(value) and key[0] != "_"]
        advice = suggestion(name, known)
        raise PyregError(f"{quote(place)} has no function {quote(name)}. {advice}") from None
