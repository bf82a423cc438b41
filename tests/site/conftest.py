"""The built site, served under a sub-path, and a Chromium to visit it."""

import os
import shutil
import threading
from pathlib import Path

import pytest

from docs.serve import server


@pytest.fixture(scope="session")
def address(tmp_path_factory):
    host = tmp_path_factory.mktemp("host")
    (host / "courses").mkdir()
    (host / "courses/econ 101").symlink_to(Path(os.environ["SITE"]).resolve())
    with server(host, port=0) as serving:
        threading.Thread(target=serving.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{serving.server_port}/courses/econ%20101/"
        serving.shutdown()


# Playwright keeps an event loop running, which the tests of other files must not meet.
@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=60_000)  # Python starts slowly on a busy machine.
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def requested():
    """The address of every request that the test's pages and their workers make."""
    return []


@pytest.fixture
def visit(browser, address, requested):
    """Opens a page, with any options of Playwright's `new_context`.

    The test fails on an error in a script, a file that is missing, or a request that leaves.
    """
    contexts, faults = [], []

    def open_page(path, **options):
        context = browser.new_context(**options)
        contexts.append(context)
        context.set_default_timeout(60_000)
        context.on("request", lambda request: requested.append(request.url))
        context.on("response", lambda reply: reply.status >= 400 and faults.append(reply.url))
        context.on("weberror", lambda event: faults.append(event.error))
        page = context.new_page()
        page.goto(address + path)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not faults
    assert [url for url in requested if not url.startswith((address, "blob:", "data:"))] == []
