"""A Python file, cut into the pieces that a page shows."""

import ast
from typing import NamedTuple


class Piece(NamedTuple):
    """A definition, a run of other statements, or a comment that stands alone."""

    kind: str  # "definition", "imports", "statements" or "comment"
    first: int  # its lines in the file, counting from 1
    last: int
    code: str  # without the docstrings that are given below
    name: str = ""
    docstring: str = ""
    methods: tuple[tuple[str, str], ...] = ()  # the name and docstring of those with examples


def read(path):
    """The file's docstring, and its pieces in order."""
    text = path.read_text(encoding="utf-8")
    lines, tree = text.splitlines(), ast.parse(text)
    docstring = ast.get_docstring(tree) or ""
    body = tree.body[1:] if docstring else tree.body
    done = tree.body[0].end_lineno if docstring else 0
    pieces = []
    for node in body:
        first = min(part.lineno for part in (node, *getattr(node, "decorator_list", ())))
        # A comment directly above a statement belongs to it. One further up is the book's prose.
        while first - 1 > done and lines[first - 2].startswith("#"):
            first -= 1
        if comment := "\n".join(line[2:] for line in lines[done : first - 1]).strip():
            pieces.append(Piece("comment", done + 1, first - 1, "", docstring=comment))
        done = node.end_lineno
        if isinstance(node, (ast.FunctionDef, ast.ClassDef)):
            pieces.append(definition(node, lines, first))
            continue
        kind = "imports" if isinstance(node, (ast.Import, ast.ImportFrom)) else "statements"
        if pieces and pieces[-1].kind == kind:
            first = pieces.pop().first
        pieces.append(Piece(kind, first, done, "\n".join(lines[first - 1 : done])))
    return docstring, pieces


def definition(node, lines, first):
    methods = [
        part
        for part in node.body
        if isinstance(part, ast.FunctionDef) and ">>>" in (ast.get_docstring(part) or "")
    ]
    taken_out = set()
    for part in (node, *methods):
        # A docstring that is the whole body has to stay, or the code would not run.
        if ast.get_docstring(part) and len(part.body) > 1:
            end = part.body[0].end_lineno
            end += not lines[end].strip()
            taken_out.update(range(part.body[0].lineno, end + 1))
    kept = [lines[n - 1] for n in range(first, node.end_lineno + 1) if n not in taken_out]
    return Piece(
        "definition",
        first,
        node.end_lineno,
        "\n".join(kept),
        node.name,
        ast.get_docstring(node) or "",
        tuple((part.name, ast.get_docstring(part)) for part in methods),
    )
