"""Make a virtual environment for this Python, install the test tools in it, and run the tests.

python3 run_tests.py [--extras lint,frames,dask] [pytest arguments]
"""

import argparse
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
# A file stays in one process, since its tests share fits. Every process collects all the tests,
# so more than four gain little. The argument -n0 runs them in a single one.
IN_PARALLEL = ["--numprocesses=auto", "--maxprocesses=4", "--dist=loadfile"]


def environment(extras):
    """The Python of a virtual environment that has pyreg and these extras. Exits if pip fails."""
    home = ROOT / ".venv-{}.{}".format(*sys.version_info)
    python = home / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    if not python.exists():
        venv.create(home, with_pip=True, symlinks=os.name != "nt")
    install = [python, "-m", "pip", "install", "-q", "--disable-pip-version-check", "-e"]
    status = subprocess.call([*install, f".[{extras}]"], cwd=ROOT)
    if status != 0:
        sys.exit(status)
    return python


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0], allow_abbrev=False)
    parser.add_argument("--extras", default="", help="optional extras to install as well")
    args, pytest_arguments = parser.parse_known_args()
    python = environment(",".join(filter(None, ["test", args.extras])))
    return subprocess.call([python, "-m", "pytest", *IN_PARALLEL, *pytest_arguments], cwd=ROOT)


if __name__ == "__main__":
    sys.exit(main())
