"""python -m benchmarks [PART ...] prints Markdown tables; docs/performance.md keeps `course`."""

import argparse
import os
import platform
import tempfile
from importlib import import_module
from pathlib import Path

PARTS = ("course", "speed", "features", "scale", "accuracy", "sizes")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(PARTS)}; all by default")
    parser.add_argument("--seed", type=int, default=1, help="of the generated data")
    parser.add_argument("--nist", type=Path, help="the folder of NIST's sets, for accuracy")
    args = parser.parse_args()
    if unknown := set(args.parts) - set(PARTS):
        parser.error(f"no such part: {', '.join(unknown)}")
    if args.nist and not (args.nist / "linear" / "certified.json").is_file():
        parser.error(f"{args.nist} has no linear/certified.json; see benchmarks/accuracy.py")
    print(f"CPython {platform.python_version()}, {os.cpu_count()} cores, seed {args.seed}")
    with tempfile.TemporaryDirectory() as scratch:
        for part in args.parts or PARTS:
            run = import_module(f"benchmarks.{part}").run
            if part == "accuracy":
                run(args.nist)
            else:
                run(Path(scratch), args.seed)


if __name__ == "__main__":
    main()
