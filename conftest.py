"""Seed hypothesis, so that every run tries the same examples, and choose the package to test."""

import os
from importlib import import_module

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=50,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")

# With PYREG_WHEEL naming a folder that holds an unpacked wheel, the tests run on that.
if wheel := os.environ.get("PYREG_WHEEL"):
    collect_ignore_glob = ["pyreg/*"]
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(wheel)
        assert import_module("pyreg").__file__.startswith(os.path.abspath(wheel))
