"""Join the modules of each folder of pyreg into one, for the wheel.

A zip compresses each file alone, so many short files cost far more than one long one. Every line
of code is copied as it stands; only imports are rewritten. Outside the core, which is copied
whole, comments and the docstrings of internals are left out. Each part keeps its module's name, so
that a pickle means the same in the wheel as in the source.
"""

from __future__ import annotations

import ast
import builtins
import io
import re
import shutil
import tokenize
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from graphlib import TopologicalSorter
from pathlib import Path

TEMPLATE = '''"""{purpose}

Joined from the modules of pyreg/{folder}/. Their source has the commentary.
"""
from __future__ import annotations
{code}

__name__ = str(__package__)
for _part in import_module("..", __name__)._PARTS["{folder}"].split():
    sys.modules[f"{{__name__}}.{{_part}}"] = sys.modules[__name__]
'''
# For pyreg/__init__.py. Python finds these without waiting for a folder that another thread is
# still importing, so the waiting is done when a name is asked of them.
STAND_INS = '''
import sys
from types import ModuleType


class _Part(ModuleType):
    """Stands for a module of the source until the folder that it was joined into is imported."""

    def __getattr__(self, name: str) -> object:
        if name.startswith("__"):
            raise AttributeError(name)
        return getattr(import_module(self.__name__.rpartition(".")[0]), name)


_PARTS = {parts!r}
for _name in (f"{{__name__}}.{{key}}.{{part}}" for key in _PARTS for part in _PARTS[key].split()):
    sys.modules[_name] = _Part(_name)
'''
# Users meet these classes and their subclasses, which therefore keep their docstrings.
RESULTS = {
    "Printable",
    "Lesson",
    "ByTerm",
    "Effects",
    "ExactFit",
    "Finding",
    "Reading",
    "Summary",
    "Values",
}


class LinkError(Exception):
    """Source that would mean something else once joined."""


def link(package: Path, target: Path) -> None:
    """Write the linked package into a new folder."""
    folders = sorted(path.parent.name for path in package.glob("*/__init__.py"))
    public = RESULTS | set(re.findall(r"import \w+ as (\w+)", _read(package / "__init__.py")))
    texts = {path.name: _read(path) for path in package.glob("*.py")}
    texts |= {f"{name}/__init__.py": joined(package / name, public) for name in folders}
    parts = {
        name: " ".join(sorted(path.stem for path in (package / name).glob("[a-z]*.py")))
        for name in folders
    }
    texts["__init__.py"] += STAND_INS.format(parts=parts)
    shutil.copytree(package, target, ignore=shutil.ignore_patterns("*.py", "__pycache__"))
    # Type checkers cannot follow the parts' names, so ..data.cells becomes ..data.
    part = re.compile(rf"(?m)^( *from \.+)({'|'.join(folders)})\.\w+")
    for place, text in texts.items():
        (target / place).write_bytes(part.sub(r"\1\2", text).encode())


def joined(folder: Path, public: Collection[str]) -> str:
    """The folder's modules, each after those that it imports, under one set of imports."""
    modules = {path.stem: Module(path) for path in sorted(folder.glob("*.py"))}
    purpose = ast.get_docstring(modules.pop("__init__").tree)
    _refuse_clashes(modules.values())
    order = TopologicalSorter({name: m.needs for name, m in modules.items()}).static_order()
    imports: dict[str, set[str]] = defaultdict(
        set, {"import": {"sys"}, "from importlib import": {"import_module"}}
    )
    for module in modules.values():
        for origin, name in module.imports:
            imports[origin].add(name)
    lines = [f"{origin} {', '.join(sorted(imports[origin]))}\n" for origin in sorted(imports)]
    for name in order:
        lines.append(f'\n\n__name__ = f"{{__package__}}.{name}"\n{modules[name].body(public)}\n')
    code = "".join(lines)
    return TEMPLATE.format(purpose=purpose, code=code, folder=folder.name)


class Module:
    def __init__(self, path: Path) -> None:
        self.path, self.text = path, _read(path)
        self.tree = ast.parse(self.text)
        self.needs = [node.module for node in self.tree.body if _is_sibling_import(node)]
        self.imports: list[tuple[str, str]] = []  # such as ("from math import", "log")
        self.meanings: dict[str, str] = {}  # of each global name
        self.dropped: list[ast.stmt] = list(filter(_is_sibling_import, ast.walk(self.tree)))
        for node in self.dropped:
            if not node.module or any(name.asname not in (None, name.name) for name in node.names):
                raise LinkError(f"{path}, line {node.lineno}: import the names, and as they are.")
        for node in self.tree.body:
            is_for_types = isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING"
            if is_for_types or isinstance(node, ast.Import | ast.ImportFrom):
                self.dropped.append(node)
                for statement in node.body if is_for_types else [node]:
                    self._hoist(statement)
            else:
                self.meanings |= dict.fromkeys(_names_bound(node), f"defined in {path.name}")

    def _hoist(self, node: ast.Import | ast.ImportFrom) -> None:
        origin = "import"
        if isinstance(node, ast.ImportFrom):
            if node.level == 1 or node.module == "__future__":
                return
            home = (node.module or "").partition(".")[0] if node.level else node.module
            origin = f"from {'.' * node.level}{home} import"
        for alias in node.names:
            self.imports.append((origin, ast.unparse(alias)))
            self.meanings[alias.asname or alias.name] = f"got by `{origin} {alias.name}`"

    def body(self, public: Collection[str]) -> str:
        lines = dict(enumerate(self.text.split("\n"), 1))
        for token in tokenize.generate_tokens(io.StringIO(self.text).readline):
            if token.type == tokenize.COMMENT and not token.string.startswith("# type:"):
                row, column = token.start
                lines[row] = lines[row][:column].rstrip()
                if not lines[row]:
                    del lines[row]
        for node in [*self.dropped, *_internal_docstrings(self.tree, public)]:
            for row in range(node.lineno, node.end_lineno + 1):
                lines.pop(row, None)
        return "\n".join(lines.values()).strip()


def _internal_docstrings(tree: ast.Module, public: Collection[str]) -> Iterator[ast.stmt]:
    owners: list[ast.AST] = [tree]
    for node in tree.body:
        names = {getattr(node, "name", ""), *map(ast.unparse, getattr(node, "bases", ()))}
        if names.isdisjoint(public):
            owners += ast.walk(node)
    for node in owners:
        can_have_one = isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef)
        if can_have_one and ast.get_docstring(node) and len(node.body) > 1:
            yield node.body[0]


def _refuse_clashes(modules: Iterable[Module]) -> None:
    meanings = dict.fromkeys(dir(builtins), "built in")
    for module in modules:
        for name, meaning in module.meanings.items():
            if meanings.setdefault(name, meaning) != meaning:
                raise LinkError(
                    f"In {module.path}, {name} is {meaning}, but it is also {meanings[name]}. "
                    "A global name must have one meaning in a folder, so rename one."
                )


def _is_sibling_import(node: ast.AST) -> bool:
    return isinstance(node, ast.ImportFrom) and node.level == 1


def _names_bound(node: ast.AST) -> Iterator[str]:
    """The global names to which a statement gives a value."""
    if isinstance(node, ast.ClassDef | ast.FunctionDef):
        yield node.name
    elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
        yield node.id
    elif not isinstance(node, ast.comprehension):
        for part in ast.iter_child_nodes(node):
            yield from _names_bound(part)


def _read(path: Path) -> str:
    return path.read_text(encoding="utf-8")
