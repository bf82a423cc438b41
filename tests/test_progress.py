"""Progress shows on a terminal during a wait, and leaves no trace there or anywhere else.

No test is timed: a command is kept waiting for its input until the terminal has shown something.
"""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

pty = pytest.importorskip("pty")

ROWS = "y,x\n2,1\n5,2\n4,3\n9,5\n7,8\n12,9\n"
IMPATIENT = """
import sys
from pyreg.tables import progress
progress.SECONDS_OF_SILENCE, progress.SECONDS_BETWEEN_LINES = 0, 0.001
"""
COMMAND = IMPATIENT + "from pyreg.cli.main import main; sys.exit(main())"
ROOT = Path(__file__).parents[1]


def in_pipes(*argv):
    words = [sys.executable, "-c", COMMAND, *argv]
    return subprocess.run(words, cwd=ROOT, input=ROWS, capture_output=True, text=True)


class Terminal:
    """A process that writes to a terminal, and whose input is a pipe."""

    def __init__(self, *argv, code=COMMAND):
        self.screen, line = pty.openpty()
        self.process = subprocess.Popen(
            [sys.executable, "-c", code, *argv],
            cwd=ROOT,
            stdin=subprocess.PIPE,
            stdout=line,
            stderr=line,
        )
        os.close(line)
        self.received = b""

    def read(self):
        try:
            more = os.read(self.screen, 4096)
        except OSError:  # Linux's way to say that the other end is closed
            more = b""
        self.received += more
        return more

    def wait_for(self, text):
        while text not in self.received:
            assert self.read()

    def finish(self, rows=""):
        """The exit status, and what is left to see once carriage returns have had their effect."""
        with self.process.stdin as pipe:
            pipe.write(rows.encode())
        while self.read():
            pass
        os.close(self.screen)
        lines = []
        for line in self.received.decode().split("\n"):
            shown = ""
            for part in line.split("\r"):
                shown = part + shown[len(part) :]
            lines.append(shown.rstrip())
        return self.process.wait(), "\n".join(lines)


@pytest.mark.parametrize(
    "argv",
    [
        ["fit", "-", "y ~ x"],
        ["fit", "-", "y ~ x", "--format", "json", "-o", "/dev/stdout"],
        ["fit", "-", "y ~ absent"],
        ["nls", "-", "y ~ a * x^b", "--start", "a=1,b=1"],
        ["derive", "-", "z = y * x"],
    ],
)
def test_a_terminal_shows_progress_and_is_left_with_what_a_pipe_gets(argv):
    terminal = Terminal(*argv)
    terminal.wait_for(b"Working")
    piped = in_pipes(*argv)
    assert terminal.finish(ROWS) == (piped.returncode, piped.stdout + piped.stderr)
    assert "Working" not in piped.stdout + piped.stderr


def test_an_audit_shows_progress_while_it_hides_what_the_routine_prints(tmp_path):
    routine = tmp_path / "slow.py"
    routine.write_text("import sys\ndef ols(X, y):\n    sys.stdin.read()\n")
    terminal = Terminal("audit", f"{routine}:ols")
    terminal.wait_for(b"Working")
    status, left = terminal.finish()
    assert status != 0 and left.strip() and "Working" not in left


def test_ctrl_c_wipes_the_share_of_a_simulation():
    terminal = Terminal("simulate", "y = 1 + 2*x", "--samples", "100000")
    terminal.wait_for(b"%")
    terminal.process.send_signal(signal.SIGINT)
    assert terminal.finish() == (130, "")


def test_the_library_shows_nothing():
    code = IMPATIENT + "import pyreg; print(pyreg.ols('y ~ x', sys.stdin).n)"
    terminal = Terminal(code=code)
    assert terminal.finish(ROWS) == (0, "6\n")
    assert b"Working" not in terminal.received
