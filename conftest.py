"""With PYREG_WHEEL naming a folder that holds an unpacked wheel, the tests run on that."""

import os
from importlib import import_module

import pytest

if wheel := os.environ.get("PYREG_WHEEL"):
    collect_ignore_glob = ["pyreg/*"]
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(wheel)
        assert import_module("pyreg").__file__.startswith(os.path.abspath(wheel))
