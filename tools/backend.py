"""The build backend: flit, which for a wheel is given the linked package in place of the source."""

import os
import shutil
import tempfile
from pathlib import Path

from flit_core import buildapi
from flit_core.buildapi import build_editable, build_sdist
from linker import link

__all__ = ["build_editable", "build_sdist", "build_wheel"]


def build_wheel(wheel_directory, config_settings=None, metadata_directory=None):
    source, destination = Path.cwd(), os.path.abspath(wheel_directory)
    with tempfile.TemporaryDirectory() as stage:
        for name in ("pyproject.toml", "README.md"):
            shutil.copy(name, stage)
        link(source / "pyreg", Path(stage, "pyreg"))
        os.chdir(stage)
        try:
            return buildapi.build_wheel(destination, config_settings, metadata_directory)
        finally:
            os.chdir(source)
