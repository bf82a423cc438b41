"""What the built site downloads, and how long its first result takes, in a new Chromium profile.

python -m benchmarks.site_loading
"""

import gzip
import shutil
import threading
import time
from statistics import median
from urllib.parse import urlsplit

from playwright.sync_api import sync_playwright

from docs.serve import server
from docs.site.build import SITE

VISITS = 5


def seconds_for(part, button):
    start = time.perf_counter()
    part.get_by_role("button", name=button).click()
    part.locator(".output > :not(.waiting)").first.wait_for(timeout=120_000)
    return time.perf_counter() - start


def size_of(addresses):
    files = [(SITE / urlsplit(address).path[1:]).read_bytes() for address in set(addresses)]
    plain, packed = sum(map(len, files)), sum(len(gzip.compress(file)) for file in files)
    return f"{plain / 1e6:.2f} MB, or {packed / 1e6:.2f} MB with gzip"


def visit(browser, address):
    """The sizes and the times of one reader's steps, with nothing cached."""
    requested = []
    with browser.new_context() as context:
        context.on("request", lambda request: requested.append(request.url))
        page = context.new_page()
        page.goto(address, wait_until="networkidle")
        sizes = {"Reading": size_of(requested)}
        requested.clear()
        fit, function = page.locator("#fit"), page.locator("#code-least_squares")
        times = {"First Run": seconds_for(fit, "Run"), "Next Run": seconds_for(fit, "Run")}
        sizes["Running"] = size_of(requested)
        function.get_by_role("button", name="Change").click()
        box = function.get_by_role("textbox")
        box.fill(box.input_value().replace("n - size", "n - size - 1"))
        times["First Try it"] = seconds_for(function, "Try it")
        times["Next Try it"] = seconds_for(function, "Try it")
    return sizes, times


def main():
    with server(SITE, port=0) as serving, sync_playwright() as playwright:
        threading.Thread(target=serving.serve_forever, daemon=True).start()
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        address = f"http://127.0.0.1:{serving.server_port}/book/least_squares.html"
        sizes, times = zip(*(visit(browser, address) for _ in range(VISITS)))
        print("Chromium", browser.version)
        serving.shutdown()
    for step, size in sizes[0].items():
        print(f"{step}: {size}")
    for step in times[0]:
        print(f"{step}: {median(each[step] for each in times):.1f} s")


if __name__ == "__main__":
    main()
