"""python -m benchmarks [speed] [features] [scale] [accuracy]: prints Markdown tables."""

import argparse
import os
import platform
import tempfile
from importlib import import_module
from pathlib import Path

PARTS = ("speed", "features", "scale", "accuracy")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(PARTS)}; all by default")
    parser.add_argument("--seed", type=int, default=1, help="of the generated data")
    args = parser.parse_args()
    if unknown := set(args.parts) - set(PARTS):
        parser.error(f"no such part: {', '.join(unknown)}")
    print(f"CPython {platform.python_version()}, {os.cpu_count()} cores, seed {args.seed}")
    with tempfile.TemporaryDirectory() as scratch:
        for part in args.parts or PARTS:
            import_module(f"benchmarks.{part}").run(Path(scratch), args.seed)


if __name__ == "__main__":
    main()
