"""Who may import whom: the rules that let pyreg be read in order, and embedded in part."""

import ast
import re
import subprocess
import sys
from functools import cache
from graphlib import TopologicalSorter
from pathlib import Path

import pyreg

PACKAGE = Path(pyreg.__file__).parent
GUIDE = (Path(__file__).parents[1] / "docs/reading.md").read_text(encoding="utf-8")
# The guide lists the chapters and the folders in their order, so it cannot fall out of date.
CHAPTERS = [
    ("pyreg", *path.split("/"))
    for path in re.findall(r"^\| \d+ \| \[`[^`]+`\]\(\.\./pyreg/([\w/]+)\.py", GUIDE, re.MULTILINE)
]
FOLDERS = re.findall(r"^\| `(\w+)/` \|", GUIDE, re.MULTILINE)
MODULES = {
    path.relative_to(PACKAGE.parent).with_suffix("").parts: path for path in PACKAGE.rglob("*.py")
}


@cache
def imports():
    """For each import, lazy or not: the importing module's path, and the full name imported."""
    found = []
    for module, path in MODULES.items():
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                found += [(module, tuple(alias.name.split("."))) for alias in node.names]
            elif isinstance(node, ast.ImportFrom):
                stem = [*module[: -node.level], *filter(None, (node.module or "").split("."))]
                found += [(module, (*stem, alias.name)) for alias in node.names]
    return found


def own_imports():
    """Pairs of pyreg's modules. The two files that only start the package are left out."""
    for module, name in imports():
        imported = name if name in MODULES else name[:-1]
        if imported in MODULES and module[1] not in ("__init__", "__main__"):
            yield module, imported


def test_only_the_standard_library_is_imported_and_none_of_its_statistics():
    """An extra is imported by the one part that needs it, and only once that part is used."""
    extras = {"hypothesis": "testing", "openpyxl": "formats", "pandas": "formats"}
    used = {name[0] for module, name in imports() if extras.get(name[0]) not in module}
    assert used <= {"pyreg", *sys.stdlib_module_names} - {"statistics"}
    program = "import sys, pyreg.tables.other_formats; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], cwd=PACKAGE.parent, text=True)
    assert extras.keys().isdisjoint(loaded.split())


def test_a_folder_imports_only_from_those_before_it():
    def layer(module):
        is_in_the_book = len(module) == 2 or module[1] in ("methods", "numeric")
        return -1 if is_in_the_book else FOLDERS.index(module[1])

    assert [pair for pair in own_imports() if layer(pair[1]) > layer(pair[0])] == []


def test_no_files_import_each_other_in_a_ring():
    graph = TopologicalSorter()
    for module, imported in own_imports():
        graph.add(module, imported)
    assert len(list(graph.static_order())) > len(CHAPTERS)  # a ring raises, and is named


def test_each_chapter_is_in_the_guide_and_uses_only_those_before_it():
    book = {module for module in MODULES if len(module) == 2 or module[1] == "methods"}
    support = {"__init__", "__main__", "errors", "guard_digits"}
    assert {module for module in book if module[-1] not in support} == set(CHAPTERS)
    for module, imported in own_imports():
        if module in CHAPTERS and imported in CHAPTERS:
            assert CHAPTERS.index(imported) < CHAPTERS.index(module), (module, imported)


def test_each_chapter_opens_with_its_question():
    for chapter in CHAPTERS:
        docstring = ast.get_docstring(ast.parse(MODULES[chapter].read_text(encoding="utf-8")))
        assert docstring.splitlines()[0].endswith("?"), chapter


def test_type_checkers_see_every_public_name():
    declared = {
        name[-1] for module, name in imports() if module[1] == "__init__" and name[0] == "pyreg"
    }
    assert declared == set(pyreg.__all__)
    assert all(callable(getattr(pyreg, name)) for name in declared)
