"""The manual's commands run and its links lead somewhere. Its Python examples are doctests."""

import re
import shlex
from pathlib import Path

import pytest

from pyreg.cli.main import main

ROOT = Path(__file__).resolve().parents[1]
PAGES = [ROOT / "README.md", ROOT / "proofs/README.md", *sorted(ROOT.glob("docs/*.md"))]
TEXTS = {page: page.read_text(encoding="utf-8") for page in PAGES}
COMMAND = re.compile(r"^(?:\$ )?(?:python3 -m )?pyreg (.+)\n((?:(?!```|\$ ).*\n)*)", re.MULTILINE)


def commands():
    """Each command in a fence, with the output shown under it in a console fence."""
    for text in TEXTS.values():
        for kind, block in re.findall(
            r"^```(sh|console)\n(.*?)^```", text, re.MULTILINE | re.DOTALL
        ):
            for part in block.splitlines(keepends=True) if kind == "sh" else [block]:
                yield from COMMAND.findall(part)


@pytest.mark.parametrize(("arguments", "shown"), list(commands()), ids=lambda text: text[:40])
def test_a_command_runs_and_prints_what_is_shown(arguments, shown, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert main(shlex.split(arguments, comments=True)) == 0
    printed = capsys.readouterr().out
    assert printed or any(tmp_path.iterdir())
    assert shown.strip() in printed


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", TEXTS[page])
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_proofs_that_the_code_cites_exist():
    source = "".join(path.read_text(encoding="utf-8") for path in ROOT.glob("pyreg/**/*.py"))
    cited = set(re.findall(r"proofs/\w+\.py", source))
    assert cited and all((ROOT / name).exists() for name in cited)
