"""pyreg where nothing else is installed, and the rules of its layout that make that possible."""

import ast
import os
import re
import shutil
import sqlite3
import subprocess
import sys
from pathlib import Path

import pytest

import pyreg

PACKAGE = Path(pyreg.__file__).parent
LAYERS = [
    "core",
    "regression",
    "tables",
    "formula",
    "output",
    "hypotheses",
    "models",
    "likelihood",
    "estimators",
    "nonlinear",
    "explore",
    "diagnostics",
    "plots",
    "meaning",
    "explanations",
    "simulation",
    "lessons",
    "testing",
    "cli",
]
PROGRAM = """
import pyreg
fit = pyreg.ols("invest ~ value + capital", pyreg.example("grunfeld"), absorb="firm", cov="HC1")
assert "<svg" in pyreg.report(pyreg.ols("foodexp ~ income", "example:engel")).to_html()
print(fit.coef["value"], fit.se["value"])
"""


def expected_output():
    fit = pyreg.ols("invest ~ value + capital", "example:grunfeld", absorb="firm", cov="HC1")
    return [repr(fit.coef["value"]), repr(fit.se["value"])]


@pytest.fixture
def copy(tmp_path):
    shutil.copytree(PACKAGE, tmp_path / "copy/pyreg", ignore=shutil.ignore_patterns("__pycache__"))
    return tmp_path / "copy"


@pytest.mark.parametrize("zipped", [False, True])
def test_a_copy_runs_with_no_site_packages(copy, zipped):
    place = shutil.make_archive(copy, "zip", copy) if zipped else str(copy)
    program = f"import sys; sys.path.insert(0, {place!r})\n{PROGRAM}"
    command = [sys.executable, "-I", "-S", "-c", program]
    assert subprocess.check_output(command, cwd=copy.parent, text=True).split() == expected_output()


def test_a_copy_runs_inside_another_package(copy):
    program = PROGRAM.replace("import", "import sys; sys.path.insert(0, ''); from app import")
    copy.rename(copy.with_name("app"))
    command = [sys.executable, "-I", "-S", "-c", program]
    assert subprocess.check_output(command, cwd=copy.parent, text=True).split() == expected_output()


@pytest.mark.skipif(
    "PYODIDE" not in os.environ, reason="PYODIDE does not name the npm package's folder"
)
def test_a_copy_runs_in_pyodide(copy):
    script = """
        const [home, folder, program] = process.argv.slice(1);
        require(home).loadPyodide().then((python) => {
            python.mountNodeFS("/mnt", folder);
            python.runPython("import sys; sys.path.insert(0, '/mnt')\\n" + program);
        });
    """
    command = ["node", "-e", script, os.environ["PYODIDE"], copy, PROGRAM]
    assert subprocess.check_output(command, text=True).split() == expected_output()


@pytest.mark.parametrize("factory", [None, sqlite3.Row])
def test_a_fit_over_a_database_cursor(factory):
    database = sqlite3.connect(":memory:")
    database.row_factory = factory
    database.execute("create table t (x, y)")
    database.executemany("insert into t values (?, ?)", [(0, 1), (1, 2.0), (None, 3), (2, 4)])
    fit = pyreg.ols("y ~ x", database.execute("select * from t"))
    database.close()
    assert (fit.coef["x"], fit.dropped) == (1.5, (2,))


def imports():
    """For each import in the package: the importing module's path, and the full name imported."""
    for path in PACKAGE.rglob("*.py"):
        module = path.relative_to(PACKAGE.parent).with_suffix("").parts
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                yield from ((module, alias.name.split(".")) for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                stem = [*module[: -node.level], *filter(None, (node.module or "").split("."))]
                yield from ((module, [*stem, alias.name]) for alias in node.names)


def test_only_the_standard_library_is_imported_and_none_of_its_statistics():
    """An extra is imported by the one part that needs it, and only once that part is used."""
    extras = {"hypothesis": "testing", "openpyxl": "formats", "pandas": "formats"}
    used = {name[0] for module, name in imports() if extras.get(name[0]) not in module}
    assert used <= {"pyreg", *sys.stdlib_module_names} - {"statistics"}
    program = "import sys, pyreg.tables.files.formats; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], cwd=PACKAGE.parent, text=True)
    assert extras.keys().isdisjoint(loaded.split())


def test_imports_point_one_way():
    def layer(name):
        return LAYERS.index(name[1]) if name[1] in LAYERS else 0

    for module, name in imports():
        if name[0] == "pyreg" and module[1] not in ("__init__", "__main__"):
            assert layer(name) <= layer(module), (module, name)


def test_each_chapter_uses_only_those_before_it():
    guide = (Path(__file__).parents[1] / "docs/reading.md").read_text(encoding="utf-8")
    chapters = re.findall(r"^\| \d+ \| \[`(\w+)\.py`", guide, re.MULTILINE)
    assert {path.stem for path in PACKAGE.glob("[a-z]*.py")} == {
        *chapters,
        "errors",
        "guard_digits",
    }
    for module, name in imports():
        if module[1] in chapters and name[0] == "pyreg" and name[1] in chapters:
            assert chapters.index(name[1]) < chapters.index(module[1]), (module, name)


def test_type_checkers_see_every_public_name():
    declared = {
        name[-1] for module, name in imports() if module[1] == "__init__" and name[0] == "pyreg"
    }
    assert declared == set(pyreg.__all__)
    assert all(callable(getattr(pyreg, name)) for name in declared)
