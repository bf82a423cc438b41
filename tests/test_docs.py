"""The manual's commands run and its links lead somewhere. Its Python examples are doctests."""

import re
import shlex
from pathlib import Path

import pytest

import pyreg
from docs import entries
from pyreg.cli.main import COMMANDS, main

ROOT = Path(__file__).resolve().parents[1]
PAGES = [ROOT / "README.md", ROOT / "proofs/README.md", *sorted(ROOT.glob("docs/*.md"))]
TEXTS = {page: page.read_text(encoding="utf-8") for page in PAGES}
COMMAND = re.compile(r"^(?:\$ )?(?:python3 -m )?pyreg (.+)\n((?:(?!```|\$ ).*\n)*)", re.MULTILINE)


def commands():
    """Each command of an entry or a fence, with the output shown under it in a console fence."""
    for text in TEXTS.values():
        for command in re.findall(r"^\*\*Command:\*\* `pyreg (.+)`", text, re.MULTILINE):
            yield command, ""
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


def anchors(page):
    """The names that GitHub gives to a page's headings."""
    headings = re.findall(r"^#+ (.+)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files_and_their_headings(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", TEXTS[page]):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor and target.suffix == ".md":
            assert anchor in anchors(target), f"{path}#{anchor}"


def test_the_readme_lists_every_page():
    pages = {f"docs/{page.name}" for page in ROOT.glob("docs/*.md")}
    assert set(re.findall(r"docs/\w+\.md", TEXTS[ROOT / "README.md"])) == pages


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_what_is_taken_from_docstrings_is_current(page):
    assert entries.filled(TEXTS[page]) == TEXTS[page], "Run: python -m docs.entries"


def test_every_public_name_has_one_entry_in_the_index():
    index = TEXTS[ROOT / "docs/reference.md"]
    listed = re.findall(r"^\| \[`(\w+)`\]\(", index, re.MULTILINE)
    errors = [name for name in pyreg.__all__ if name.endswith("Error") and f"`{name}`" in index]
    assert sorted(listed + errors) == pyreg.__all__


def test_every_entry_has_one_example():
    sections = [part for text in TEXTS.values() for part in re.split(r"\n#+ ", text)]
    found = [part for part in sections if "<!-- docstring:" in part]
    assert found
    assert [part.split()[0] for part in found if part.count("```pycon") != 1] == []


def test_every_command_is_listed_and_shown_in_use():
    section = TEXTS[ROOT / "docs/reference.md"].split("\n## The command line")[1].split("\n## ")[0]
    assert set(COMMANDS) <= set(re.findall(r"`([\w-]+)`", section))
    # An audit needs a routine of the reader's own.
    assert {arguments.split()[0] for arguments, _ in commands()} == set(COMMANDS) - {"audit"}


def test_every_extra_is_explained():
    project = (ROOT / "pyproject.toml").read_text(encoding="utf-8")
    table = project.split("[project.optional-dependencies]")[1].split("\n[")[0]
    extras = re.findall(r"^(\w+) =", table, re.MULTILINE)
    assert extras and all(f"`{name}`" in TEXTS[ROOT / "docs/embedding.md"] for name in extras)


def test_the_pages_and_proofs_that_the_code_cites_exist():
    source = "".join(path.read_text(encoding="utf-8") for path in ROOT.glob("pyreg/**/*.py"))
    cited = set(re.findall(r"proofs/\w+\.py|docs/\w+\.md", source))
    assert cited and all((ROOT / name).exists() for name in cited)
