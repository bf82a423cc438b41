"""A reader does the exercises in Chromium."""

import re

import pytest

from docs.site.in_browser.questions import EXERCISES, Code

pytestmark = pytest.mark.needs("$SITE")


def check(exercise):
    """Press Check, wait, and give whether each mark says right."""
    exercise.get_by_role("button", name="Check").click()
    exercise.get_by_role("button", name="Check").wait_for()
    marks = exercise.locator(".mark").all_inner_texts()
    return [mark.startswith("✓") for mark in marks if mark]


def test_by_pencil_with_the_keyboard_alone(visit, requested):
    page = visit("book/simple.html")
    exercise = page.get_by_role("group", name="A line by hand")
    assert not [url for url in requested if "pyodide" in url]
    exercise.get_by_label("The slope").focus()
    for typed in ("0.5", "9/2"):
        page.keyboard.type(typed)
        page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    exercise.get_by_text(EXERCISES["simple"][0].blanks[1].slips["9/2"]).wait_for()
    assert check(exercise) == [True, False]

    exercise.get_by_label("The intercept").fill("6/4")
    assert exercise.locator(".mark").nth(1).inner_text() == ""
    exercise.get_by_label("residual").fill("−1/2")
    assert check(exercise) == [True, True, True]
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    assert exercise.locator("details .formula").is_visible()


def test_in_code_through_a_slip_an_error_and_an_endless_loop(visit):
    page = visit("book/simple.html")
    task = EXERCISES["simple"][2]
    exercise = page.get_by_role("group", name=task.title)
    box = exercise.get_by_role("textbox", name=task.title)
    assert box.input_value().startswith(task.opening)

    slip, hint = next(iter(task.slips.items()))
    box.fill(task.source(slip))
    box.press("Control+Enter")
    exercise.get_by_text(hint).wait_for()

    box.fill(task.source("raise ValueError('<b>text</b>')"))
    assert check(exercise) == [False]
    assert "ValueError: <b>text</b>" in exercise.get_by_role("status").inner_text()

    box.fill(task.source("while True: pass"))
    box.press("Control+Enter")
    exercise.get_by_role("button", name="Stop").click()
    box.fill(task.source(task.body))
    assert check(exercise) == [True]


def test_the_worked_code_passes_as_the_page_shows_it(visit):
    page = visit("book/distributions.html")
    exercise = page.locator(".exercise").last
    exercise.get_by_text("Worked answer").click()
    exercise.get_by_role("textbox").fill(exercise.locator("details pre").inner_text())
    assert check(exercise) == [True]


def test_every_question_and_answer_can_be_read_without_script_on_a_phone(visit):
    page = visit("index.html", java_script_enabled=False, viewport={"width": 360, "height": 740})
    root = page.url.removesuffix("index.html")
    for chapter, tasks in EXERCISES.items():
        page.goto(f"{root}book/{chapter}.html")
        for task, exercise in zip(tasks, page.locator(".exercise").all(), strict=True):
            exercise.get_by_text("Worked answer").press("Enter")
            shown = re.sub(r"[\s;]", "", exercise.inner_text())
            for text in (task.question, task.worked, task.body if isinstance(task, Code) else ""):
                assert re.sub(r"[\s`⟦;⟧]", "", text) in shown
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
