"""The built site: its links, and reading, running and changing it in Chromium."""

import os
from functools import cache
from html.parser import HTMLParser
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest

from docs.site.contents import CHAPTERS

pytestmark = pytest.mark.needs("$SITE")

SITE = Path(os.environ.get("SITE", "")).resolve()
PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True}


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.ids, self.links, self.loads = set(), [], []
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        found = dict(attributes)
        self.ids.add(found.get("id"))
        targets = [found[name] for name in ("href", "src") if name in found]
        (self.links if tag == "a" else self.loads).extend(targets)


def all_pages():
    return sorted(path.relative_to(SITE).as_posix() for path in SITE.rglob("*.html"))


def press(part, label):
    part.get_by_role("button", name=label).click()


def output_of(part):
    """Its text, once the run has ended."""
    part.locator(".output > :not(.waiting)").first.wait_for()
    return part.locator(".output").inner_text()


def test_every_link_leads_to_a_file_and_an_anchor_within_the_site():
    read = cache(Page)
    assert len(all_pages()) > 70
    for path in (SITE / name for name in all_pages()):
        inner = [link for link in read(path).links if not link.startswith(("https:", "http:"))]
        for link in map(urlsplit, inner + read(path).loads):
            target = (path.parent / unquote(link.path)).resolve() if link.path else path
            assert not link.netloc and SITE in target.parents and target.is_file(), (path, link)
            assert not link.fragment or unquote(link.fragment) in read(target).ids, (path, link)


def test_the_book_reads_from_first_chapter_to_last_with_no_script(visit):
    page = visit("book/exact.html", java_script_enabled=False)
    for chapter in CHAPTERS:
        page.wait_for_url(f"**/book/{chapter.name}.html")
        assert page.locator(".lead").inner_text().endswith("?")
        assert "def " in page.locator("article").inner_text()
        assert page.locator("#fit").is_visible()
        page.locator("a.next-page").click()


def test_every_page_fits_a_phone_and_loads_no_python(visit, address, requested):
    page = visit("index.html", **PHONE)
    for name in all_pages():
        page.goto(address + name)
        assert page.evaluate("document.documentElement.scrollWidth") <= 360, name
    assert not [url for url in requested if "pyodide" in url or url.endswith(".zip")]


def test_search_finds_a_chapter(visit):
    page = visit("index.html")
    page.get_by_role("textbox", name="Search").fill("Bartlett")
    page.keyboard.press("Enter")
    page.locator("#search-results a[href^='book/sandwich.html']").first.click()
    page.wait_for_url("**/book/sandwich.html*")


def test_an_example_is_run_edited_stopped_and_put_back(visit, requested):
    example = visit("book/simple.html").locator(".worked .live").first
    press(example, "Run")
    assert output_of(example) == "5/6 3/2 7/3"
    assert any(url.endswith(".wasm") for url in requested)  # So a worker's requests are seen.
    press(example, "Edit")
    example.get_by_role("textbox").fill("print('<b>text</b>')\nsimple_regression([1, 1], [1, 2])")
    press(example, "Run")
    assert "<b>text</b>" in output_of(example) and "CollinearityError" in output_of(example)
    example.get_by_role("textbox").fill("while True: pass")
    press(example, "Run")
    press(example, "Stop")
    assert example.locator(".output .bad").is_visible()
    press(example, "Put it back")
    press(example, "Run")
    assert output_of(example) == "5/6 3/2 7/3"


def test_a_changed_formula_fails_examples_moves_the_fit_and_is_put_back(visit):
    page = visit("book/least_squares.html", **PHONE)
    function, fit = page.locator("#code-least_squares"), page.locator("#fit")
    press(function, "Change")
    press(function, "Try it")
    output_of(function)
    assert function.locator(".verdict.good").count() == 1
    assert function.locator(".failure, mark").count() == 0
    box = function.get_by_role("textbox")
    box.fill(box.input_value().replace("n - size", "n - size - 1"))
    press(function, "Try it")
    assert "5/6 3/2 1/6 0" in output_of(function)
    assert "233" in function.locator(".before mark").all_inner_texts()
    assert "232" in function.locator(".after mark").all_inner_texts()
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    press(fit, "Run")
    assert "232 degrees" in output_of(fit)
    press(function, "Put it back")
    press(fit, "Run")
    assert "233 degrees" in output_of(fit)


def test_the_keyboard_alone_edits_runs_and_leaves(visit):
    page = visit("index.html")
    example = page.locator(".live").first
    example.get_by_role("button", name="Edit").focus()
    page.keyboard.press("Enter")
    page.keyboard.press("Control+a")
    page.keyboard.type("for i in 1, 2:\nprint(i * 21)")
    page.keyboard.press("Control+Enter")
    assert output_of(example) == "21\n42"
    page.keyboard.press("Tab")
    assert page.evaluate("document.activeElement.textContent") == "Run"


def test_the_keyboard_reaches_the_contents_on_a_narrow_screen(visit):
    from playwright.sync_api import expect

    page = visit("book/simple.html", **PHONE)
    page.get_by_role("textbox", name="Search").focus()
    page.keyboard.press("Tab")
    expect(page.locator(".sidebar-tree a:focus")).to_be_in_viewport()


def test_an_example_of_the_manual_builds_on_those_above_it(visit):
    example = visit("manual/tutorial.html").locator(".live").nth(1)
    press(example, "Edit")
    example.get_by_role("textbox").fill('pyreg.plot(pyreg.ols("foodexp ~ income", engel))')
    press(example, "Run")
    output_of(example)
    assert example.get_by_role("img").evaluate("i => i.decode().then(() => i.naturalWidth)") > 0


def test_a_failed_download_is_reported_and_can_be_tried_again(visit):
    page = visit("index.html")
    example = page.locator(".live").first
    page.context.route("**/pyreg.zip", lambda route: route.abort(), times=1)
    press(example, "Run")
    output_of(example)
    assert example.locator(".output .bad").is_visible()
    press(example, "Run")
    assert "0.4852" in output_of(example)
