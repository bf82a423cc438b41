"""Each file states and derives its theorem, and each check says how much it establishes."""

import inspect
import re
from importlib import import_module
from pathlib import Path

SUPPORT = {"test_contents.py", "test_rational.py", "test_strategies.py"}
FILES = sorted({path.name for path in Path(__file__).parent.glob("test_*.py")} - SUPPORT)
KINDS = {"symbolic", "sampled", "expectation", "example", "simulated", "counterexample", "rounded"}


def checks_in(file):
    """Each check, with the kinds that it or its whole file is marked as."""
    module = import_module(f"proofs.{Path(file).stem}")
    shared = [module.pytestmark] if hasattr(module, "pytestmark") else []
    for name, check in vars(module).items():
        if name.startswith("test_"):
            marks = [*shared, *getattr(check, "pytestmark", [])]
            yield check, {mark.name for mark in marks} & KINDS


def test_each_file_opens_with_a_statement_and_its_derivation():
    for file in FILES:
        opening = import_module(f"proofs.{Path(file).stem}").__doc__
        assert "**Statement.**" in opening and "**Derivation.**" in opening, file


def test_each_check_has_a_kind_and_is_marked_if_it_has_a_tolerance():
    for file in FILES:
        for check, kinds in checks_in(file):
            assert kinds - {"rounded"}, check.__name__
            if re.search(r"\b(close_to|approx|nearly|agree)\(|\de-\d", inspect.getsource(check)):
                assert "rounded" in kinds, check.__name__
