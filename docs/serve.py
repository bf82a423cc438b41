"""Install what the site needs, build it into build/site, and serve it on this machine.

python3 docs/serve.py [--port 8000] [--build-only]
"""

import argparse
import contextlib
import runpy
import subprocess
import sys
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from types import MappingProxyType

ROOT = Path(__file__).resolve().parents[1]


class Files(SimpleHTTPRequestHandler):
    # A browser runs a module only if it comes as JavaScript, and Windows may call it plain text.
    extensions_map = MappingProxyType(
        {".js": "text/javascript", ".mjs": "text/javascript", ".wasm": "application/wasm"}
    )

    def handle(self):
        with contextlib.suppress(ConnectionError):  # The reader has moved on to another page.
            super().handle()

    def log_message(self, *arguments):
        """Keep the address in view, by printing no line for each request."""


def server(folder, port):
    return ThreadingHTTPServer(("127.0.0.1", port), partial(Files, directory=folder))


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--port", type=int, default=8000)
    parser.add_argument("--build-only", action="store_true", help="do not serve it")
    args = parser.parse_args()
    print("Building the site. The first time takes a minute or two.", flush=True)
    python = runpy.run_path(str(ROOT / "run_tests.py"))["environment"]("site")
    status = subprocess.call([python, "-m", "docs.site.build"], cwd=ROOT)
    if status != 0 or args.build_only:
        return status
    try:
        serving = server(ROOT / "build/site", args.port)
    except (OSError, OverflowError) as error:
        return f"Port {args.port} cannot be used ({error}). Choose another with --port."
    print(f"Open http://127.0.0.1:{serving.server_port}/ to read. Ctrl+C stops.", flush=True)
    with serving, contextlib.suppress(KeyboardInterrupt):
        serving.serve_forever()
    return 0


if __name__ == "__main__":
    sys.exit(main())
