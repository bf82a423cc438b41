"""The table in README.md is true of the files here and of the library."""

import inspect
import re
from importlib import import_module
from operator import attrgetter
from pathlib import Path

import pyreg

HERE = Path(__file__).parent
SUPPORT = {"test_contents.py", "test_rational.py", "test_strategies.py"}
FILES = sorted({path.name for path in HERE.glob("test_*.py")} - SUPPORT)
PAGE = (HERE / "README.md").read_text(encoding="utf-8")


def table_under(heading):
    section = PAGE.split(f"## {heading}\n")[1].split("\n## ")[0]
    lines = [line for line in section.splitlines() if line.startswith("|")]
    return [[cell.strip() for cell in line.split("|")[1:-1]] for line in lines[2:]]


def quoted(text):
    return re.findall(r"`(.+?)`", text)


LETTERS = {quoted(mark)[0]: letter for letter, mark, *_ in table_under("Kinds of check")}
ROWS = {re.search(r"\((.+)\)", file)[1]: cells for file, *cells in table_under("Contents")}


def checks_in(file):
    """Each check, with the kinds that it or its whole file is marked as."""
    module = import_module(f"proofs.{Path(file).stem}")
    shared = [module.pytestmark] if hasattr(module, "pytestmark") else []
    for name, check in vars(module).items():
        if name.startswith("test_"):
            marks = [*shared, *getattr(check, "pytestmark", [])]
            yield check, {mark.name for mark in marks} & LETTERS.keys()


def kinds_in(file):
    found = set().union(*(kinds for _, kinds in checks_in(file)))
    return [letter for kind, letter in LETTERS.items() if kind in found]


def test_each_file_has_a_row_that_lists_its_kinds_of_check():
    listed = {file: cells[-1].split() for file, cells in ROWS.items()}
    assert listed == {file: kinds_in(file) for file in FILES}


def test_each_function_that_a_row_names_is_in_the_chapter_that_it_links_to():
    for _, code, run_by, _ in ROWS.values():
        for part in code.split("; "):
            chapter = re.search(r"\(\.\./(.+)\.py\)", part)[1].replace("/", ".")
            homes = {attrgetter(name)(import_module(chapter)) for name in quoted(part)}
            assert {inspect.getmodule(getattr(f, "fget", f)).__name__ for f in homes} == {chapter}
        assert quoted(run_by) and set(quoted(run_by)) <= set(pyreg.__all__)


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
