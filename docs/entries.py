"""Fill the marked regions of the manual from the docstrings: python -m docs.entries.

    <!-- docstring: ols -->       its signature, opening sentence and example
    <!-- entries: fitting.md -->  a table of that page's entries

A region ends at <!-- end -->. The pages are checked in filled, so that they are whole on GitHub.
"""

import ast
import doctest
import inspect
import re
from pathlib import Path

import pyreg

DOCS = Path(__file__).resolve().parent
REGION = re.compile(r"(?P<start><!-- (?P<kind>\w+): (?P<name>\S+) -->\n).*?<!-- end -->", re.DOTALL)
NEVER_CALLED = ("Fit", "Test")  # users get these from functions


def opening(name):
    return " ".join(inspect.getdoc(getattr(pyreg, name)).split("\n\n")[0].split())


def signature(name):
    """Without annotations, which tell a student less than the entry does."""
    parameters = inspect.signature(getattr(pyreg, name)).parameters.values()
    bare = inspect.Signature([p.replace(annotation=p.empty) for p in parameters])
    return f"{name}{bare}".replace("'", '"')


def example(name):
    """A docstring's example sees its module's names. On a page it must import them."""
    subject = getattr(pyreg, name)
    steps = doctest.DocTestParser().get_examples(inspect.getdoc(subject))
    steps = [step for step in steps if not step.source.startswith("from pyreg import")]
    if not steps:
        return ""
    nodes = [n for step in steps for n in ast.walk(ast.parse(step.source)) if type(n) is ast.Name]
    used = {node.id for node in nodes} - {n.id for n in nodes if type(n.ctx) is ast.Store}
    public, own = used & set(pyreg.__all__), vars(inspect.getmodule(subject))
    text = f">>> from pyreg import {', '.join(sorted(public))}\n"
    for other in sorted(used & own.keys() - public):
        text += f">>> from {own[other].__module__} import {other}\n"
    for step in steps:
        text += ">>> " + "\n... ".join(step.source.splitlines()) + "\n" + step.want
    return f"```pycon\n{text}\n```"


def entry(name):
    call = "" if name in NEVER_CALLED else f"`{signature(name)}`"
    return "\n\n".join(part for part in (opening(name), call, example(name)) if part)


def names_in(page):
    regions = REGION.finditer((DOCS / page).read_text(encoding="utf-8"))
    return [region["name"] for region in regions if region["kind"] == "docstring"]


def table(page):
    rows = [f"| [`{name}`]({page}#{name.lower()}) | {opening(name)} |" for name in names_in(page)]
    return "\n".join(["| Name | What it is for |", "|---|---|", *rows])


def filled(text):
    def fill(region):
        write = {"docstring": entry, "entries": table}[region["kind"]]
        return f"{region['start']}\n{write(region['name'])}\n\n<!-- end -->"

    return REGION.sub(fill, text)


if __name__ == "__main__":
    for path in DOCS.glob("*.md"):
        path.write_text(filled(path.read_text(encoding="utf-8")), encoding="utf-8", newline="\n")
