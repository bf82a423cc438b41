"""pyreg where nothing else is installed."""

import os
import shutil
import sqlite3
import subprocess
import sys
from pathlib import Path

import pytest

import pyreg

from . import tour

BARE_PYTHON = (sys.executable, "-S", "-X", "utf8")  # with no site-packages
PACKAGE = Path(pyreg.__file__).parent


@pytest.fixture(scope="module")
def expected():
    return tour.tour("pyreg")


@pytest.fixture
def copy(tmp_path):
    """A folder with the package and the tour in it."""
    shutil.copytree(PACKAGE, tmp_path / "copy/pyreg", ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copy(tour.__file__, tmp_path / "copy")
    return tmp_path / "copy"


def printed_by(*command, **options):
    return subprocess.check_output(command, encoding="utf-8", **options)


def touring(place, package="pyreg"):
    """A program that takes the tour with what is in this folder or zip."""
    return (
        f"import sys; sys.path.insert(0, {str(place)!r})\n"
        f"import tour; print(tour.tour({package!r}), end='')"
    )


def test_a_zip_runs_with_no_site_packages(copy, expected):
    archive = shutil.make_archive(copy, "zip", copy)
    assert printed_by(*BARE_PYTHON, "-I", "-c", touring(archive)) == expected


def test_a_copy_runs_inside_another_package(copy, expected):
    (copy / "app").mkdir()
    (copy / "pyreg").rename(copy / "app/pyreg")
    assert printed_by(*BARE_PYTHON, "-I", "-c", touring(copy, "app.pyreg")) == expected
    command = ["-m", "app.pyreg", "fit", "example:engel", "foodexp ~ income", "--workers", "2"]
    table = pyreg.ols("foodexp ~ income", "example:engel")
    assert printed_by(*BARE_PYTHON, "-E", *command, cwd=copy) == f"{table}\n"
    for rest in (["describe", "example:engel"], ["explain", "example:engel", "foodexp ~ income"]):
        assert "foodexp" in printed_by(*BARE_PYTHON, "-E", "-m", "app.pyreg", *rest, cwd=copy)


@pytest.mark.needs("$PYODIDE")
def test_a_copy_runs_in_pyodide(copy, expected):
    script = """
        const [home, folder, program] = process.argv.slice(1);
        require(home).loadPyodide().then((python) => {
            python.mountNodeFS("/mnt", folder);
            python.runPython(program);
        });
    """
    printed = printed_by("node", "-e", script, os.environ["PYODIDE"], copy, touring("/mnt"))
    assert printed == expected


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
    printed = printed_by(*BARE_PYTHON, "-I", "-c", program)
    failed, tried = map(int, printed.split()[-2:])
    assert failed == 0 and tried > 100, printed
