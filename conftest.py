"""Seed hypothesis, and leave out the tests that need something which pip cannot install."""

import os
import shutil

from hypothesis import HealthCheck, settings
from hypothesis.internal.conjecture import providers

from tests.reference import FOLDER

# Every run tries the same examples.
settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=50,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")
# Hypothesis also draws the literals of whichever modules of a project are loaded, and no setting
# stops it. A test's examples would then depend on the tests before it, and on unrelated edits.
providers.is_local_module_file = lambda path: False

# What a test may name in `pytest.mark.needs`, and whether it is here.
IS_HERE = {
    "reference data": FOLDER.is_dir(),
    "pdflatex": shutil.which("pdflatex") is not None,
    "$PYODIDE": "PYODIDE" in os.environ,  # the folder of npm's package pyodide
    "$SITE": "SITE" in os.environ,  # the built site; its tests also need Playwright and Chromium
    "$AUDIT_SEEDS": "AUDIT_SEEDS" in os.environ,  # how many; twenty take minutes
}


def pytest_report_header():
    absent = [name for name, is_here in IS_HERE.items() if not is_here]
    return [f"left out: the tests that need {', '.join(absent)}"] if absent else []


def pytest_collection_modifyitems(config, items):
    kept, left_out = [], []
    for item in items:
        can_run = all(IS_HERE[mark.args[0]] for mark in item.iter_markers("needs"))
        (kept if can_run else left_out).append(item)
    items[:] = kept
    config.hook.pytest_deselected(items=left_out)
