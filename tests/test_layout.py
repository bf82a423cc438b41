"""What the package needs from outside. Who may import whom inside it is in pyproject.toml."""

import subprocess
import sys
from pathlib import Path

import pyreg

IMPORT_EVERYTHING = """
import pkgutil, sys, pyreg
for module in pkgutil.walk_packages(pyreg.__path__, "pyreg."):
    if module.name != "pyreg.testing.strategies":
        __import__(module.name)
print(*sys.modules)
"""


def test_only_the_standard_library_is_imported_and_none_of_its_statistics():
    """An extra is imported only once the feature that needs it is used."""
    root = Path(pyreg.__file__).parents[1]
    command = [sys.executable, "-S", "-c", IMPORT_EVERYTHING]
    loaded = {
        name.split(".")[0] for name in subprocess.check_output(command, cwd=root, text=True).split()
    }
    assert "pyreg" in loaded
    assert loaded <= {"pyreg", "__main__", *sys.stdlib_module_names} - {"statistics"}


def test_every_public_name_is_there_for_programs_and_for_type_checkers():
    declarations = Path(pyreg.__file__).read_text(encoding="utf-8")
    for name in pyreg.__all__:
        assert callable(getattr(pyreg, name))
        assert f"{name} as {name}" in declarations
