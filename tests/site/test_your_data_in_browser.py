"""A reader fits data in Chromium."""

import random
from pathlib import Path

import pytest

import pyreg

from .test_your_data import AWKWARD, MARKED_UP, MARKUP, report_written_by

pytestmark = pytest.mark.needs("$SITE")


def choose(page, name, text):
    file = {"name": name, "mimeType": "text/csv", "buffer": text.encode()}
    page.get_by_label("CSV file").set_input_files(file)


def fit(page):
    """Press Fit, wait, and give the message if there is one."""
    button = page.get_by_role("button", name="Fit", exact=True)
    button.click()
    button.wait_for()
    return page.locator("#data-status").text_content()


def test_a_bundled_set_gives_a_report_and_the_line_that_writes_it(visit, tmp_path, monkeypatch):
    page = visit("your-data.html", viewport={"width": 360, "height": 740})
    assert fit(page)  # no data yet
    page.get_by_label("A bundled set").select_option("grunfeld")
    page.get_by_label("Formula").clear()
    for name in ("invest", "value", "capital"):
        page.get_by_role("button", name=name).press("Enter")
    page.get_by_text("Options", exact=True).press("Enter")
    page.get_by_label("Cluster the errors").select_option("firm")
    page.locator("[name=absorb]").first.select_option("firm")
    page.get_by_label("More fixed effects").select_option("year")
    page.get_by_label("Only the rows").fill("year > 1936")
    page.keyboard.press("Enter")

    with page.expect_download() as download:
        page.get_by_role("link", name="Download").press("Enter")
    downloaded = Path(download.value.path()).read_text(encoding="utf-8")
    options = {"cluster": "firm", "absorb": ["firm", "year"], "where": "year > 1936"}
    wanted = pyreg.ols("invest ~ value + capital", "example:grunfeld", **options)
    assert downloaded == pyreg.report(wanted).to_html() + "\n"
    monkeypatch.chdir(tmp_path)
    assert report_written_by(page.locator("#data-line").inner_text()) == downloaded

    for closed in reversed(page.locator("#data-result details:not([open]) > summary").all()):
        closed.press("Enter")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    fields = page.locator("#data-form :is(input, select)")
    assert fields.evaluate_all("(fields) => fields.every((field) => field.labels.length)")

    # The plots follow the site's own switch, and the system where that is left alone.
    paper = page.locator("#data-result svg rect").first
    for system, site, is_light in [
        ("light", "auto", True),
        ("dark", "auto", False),
        ("dark", "light", True),
        ("light", "dark", False),
    ]:
        page.emulate_media(color_scheme=system)
        page.evaluate("(theme) => document.body.dataset.theme = theme", site)
        fill = paper.evaluate("(paper) => getComputedStyle(paper).fill")
        assert (fill == "rgb(255, 255, 255)") == is_light


def test_a_message_leads_to_the_option_that_mends_a_file(visit, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("mine.csv").write_text(AWKWARD, encoding="utf-8")
    page = visit("your-data.html")
    choose(page, "mine.csv", AWKWARD)
    page.get_by_label("Formula").fill("y ~ x")
    for more, reading in [("", {}), ('sep=":"', {"sep": ":"})]:
        if more:
            page.get_by_label("other options").fill(more)
        with pytest.raises(pyreg.PyregError) as raised:
            pyreg.ols("y ~ x", "mine.csv", **reading)
        assert fit(page) == str(raised.value)
    page.get_by_label("other options").fill('sep=":", missing="?"')
    assert not fit(page)
    assert page.locator("#data-columns th").all_inner_texts() == ["y", "x"]
    assert page.locator("#data-result table").first.is_visible()


def test_a_file_stays_in_the_browser_and_its_markup_stays_text(visit):
    page = visit("your-data.html")
    sent = []
    page.context.on("request", lambda request: sent.append((request.method, "?" in request.url)))
    page.on("dialog", lambda dialog: pytest.fail(dialog.message))
    choose(page, f"{MARKUP}.csv", MARKED_UP)
    for name in ("y", MARKUP, "group"):
        page.get_by_role("button", name=name, exact=True).click()
    assert not fit(page)
    assert page.locator("#data-result td").get_by_text(MARKUP, exact=True).first.is_visible()
    assert f"{MARKUP}.csv" in page.locator("#data-line").inner_text()
    assert page.locator("article :is(img, b, script)").count() == 0

    choose(page, f"{MARKUP}.csv", "")
    assert MARKUP in fit(page)
    assert page.locator("article img").count() == 0
    assert set(sent) == {("GET", False)}


def test_a_long_fit_can_be_stopped_and_the_file_is_still_there(visit):
    draw = random.Random(1).random
    header = ",".join(["y", *(f"x{j}" for j in range(300))])
    rows = (",".join(f"{draw():.4f}" for _ in range(301)) for _ in range(400))
    page = visit("your-data.html")
    choose(page, "wide.csv", "\n".join([header, *rows]))
    page.locator("#data-columns table").wait_for()
    page.get_by_label("Formula").fill("y ~ .")
    page.keyboard.press("Enter")
    page.get_by_role("button", name="Stop").click()
    page.get_by_text("Stopped").wait_for()
    page.get_by_label("Formula").fill("y ~ x1")
    assert not fit(page)
    assert page.locator("#data-result table").first.is_visible()
