"""What the Run and Try it buttons call, with no browser."""

import ast
import json
import sys

import pytest

import pyreg
from docs.site import source
from docs.site.contents import CHAPTERS, ROOT
from docs.site.fits import fit_for
from docs.site.in_browser import answer, running

MODULES = [chapter.module for chapter in CHAPTERS]
for_each_chapter = pytest.mark.parametrize("chapter", CHAPTERS, ids=lambda chapter: chapter.name)


def change(path, name, old, new):
    [piece] = [piece for piece in source.read(ROOT / path)[1] if piece.name == name]
    assert old in piece.code
    return {"first": piece.first, "last": piece.last, "code": piece.code.replace(old, new)}


def test_an_example_shows_each_value_and_builds_unseen_on_earlier_ones():
    arguments = {"code": "x + 1\nprint(x)\nNone", "earlier": ["x = 2\nprint('unseen')"]}
    assert json.loads(answer("running.example", json.dumps(arguments))) == [{"text": "3\n2"}]


def test_an_example_has_its_chapters_names_and_leaves_them_alone():
    assert running.example("ratio = 0", module="pyreg.exact") == []
    assert running.example("print(ratio(2, 6))", module="pyreg.exact") == [{"text": "1/3"}]


@pytest.mark.parametrize(
    ("line", "kind"), [("1 / 0", "ZeroDivisionError"), ("raise SystemExit", "SystemExit")]
)
def test_an_error_comes_after_what_was_printed_and_quotes_its_line(line, kind):
    text, error = running.example(f"print(1)\n{line}\nprint(2)")
    assert text == {"text": "1"}
    assert error["error"].startswith(f"{line}\n{kind}")


def test_endless_printing_ends():
    text, error = running.example("while True: print('again')")
    assert len(text["text"]) <= running.MOST_CHARACTERS and "error" in error


def test_a_plot_is_shown_as_a_picture():
    [shown] = running.example(fit_for("exact").replace("print", "pyreg.plot"))
    assert "<svg" in shown["svg"]


def test_a_change_fails_examples_in_later_chapters_moves_the_fit_and_is_then_gone():
    wrong = change("pyreg/least_squares.py", "least_squares", "n - size", "n - size - 1")
    result = running.trial("pyreg.least_squares", [wrong], MODULES, fit_for("least_squares"))
    assert {"least_squares", "influence"} <= {failure["chapter"] for failure in result["failures"]}
    assert ["233", True] in result["before"] and ["232", True] in result["after"]
    assert ["0.48518", False] in result["after"]
    assert sys.modules["pyreg"] is pyreg
    assert pyreg.ols("foodexp ~ income", "example:engel").df_residual == 233


def test_two_changes_hold_together_though_one_adds_lines():
    changes = [
        change("pyreg/simple.py", "Line", "return", "x *= 2\n        return"),
        change("pyreg/simple.py", "simple_regression", "slope=slope", "slope=10"),
    ]
    code = "simple_regression([0, 1], [0, 0]).at(1) == 20"
    assert running.example(code, module="pyreg.simple", changes=changes) == [{"text": "True"}]


def test_a_change_that_is_not_python_gives_its_line():
    wrong = change("pyreg/simple.py", "simple_regression", "/ variance(x)", "/ / 2")
    result = running.trial("pyreg.simple", [wrong], MODULES, fit_for("simple"))
    assert "/ / 2\nSyntaxError" in result["error"]


def test_a_change_that_stops_the_fit_gives_its_error_and_the_failures():
    wrong = change("pyreg/simple.py", "simple_regression", "/ variance(x)", "/ 0")
    result = running.trial("pyreg.simple", [wrong], MODULES, fit_for("simple"))
    assert "/ 0\nZeroDivisionError" in result["fit_error"] and result["failures"]


def test_with_no_change_every_example_passes():
    result = running.trial("pyreg.simple", [], MODULES, fit_for("simple"))
    assert result["count"] > 100 and result["failures"] == []
    assert result["before"] == result["after"]


def without_docstrings(code):
    tree = ast.parse(code)
    for node in ast.walk(tree):
        if isinstance(node, (ast.Module, ast.ClassDef, ast.FunctionDef)):
            node.body = node.body[1:] if ast.get_docstring(node) else node.body
    return ast.dump(tree)


@for_each_chapter
def test_the_code_on_the_page_is_the_whole_chapter(chapter):
    shown = "\n".join(piece.code for piece in source.read(ROOT / chapter.path)[1])
    assert without_docstrings(shown) == without_docstrings(running.source_of(chapter.module))


@for_each_chapter
def test_a_chapters_fit_runs_that_chapter(chapter):
    files, previous = set(), sys.gettrace()
    running.run(fit_for(chapter.name), {})  # To import a chapter is not to run it.
    sys.settrace(lambda frame, *_: files.add(frame.f_code.co_filename))
    try:
        [shown] = running.run(fit_for(chapter.name), {})
    finally:
        sys.settrace(previous)
    assert shown["text"] and str(ROOT / chapter.path) in files
