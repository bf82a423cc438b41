"""pyreg where nothing else is installed."""

import os
import shutil
import sqlite3
import subprocess
import sys
from pathlib import Path

import pytest

import pyreg

PACKAGE = Path(pyreg.__file__).parent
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


def test_the_chapters_run_with_numeric_alone(copy):
    package = copy / "pyreg"
    for folder in [path for path in package.iterdir() if path.is_dir()]:
        if folder.name not in ("methods", "numeric"):
            shutil.rmtree(folder)
    chapters = [
        ".".join(path.relative_to(copy).with_suffix("").parts)
        for path in package.rglob("[a-z]*.py")
    ]
    program = (
        f"import doctest, importlib, sys; sys.path.insert(0, {str(copy)!r})\n"
        f"results = [doctest.testmod(importlib.import_module(name)) for name in {chapters}]\n"
        "print(*map(sum, zip(*results)))"
    )
    printed = subprocess.check_output([sys.executable, "-I", "-S", "-c", program], text=True)
    failed, tried = map(int, printed.split()[-2:])
    assert failed == 0 and tried > 100, printed
