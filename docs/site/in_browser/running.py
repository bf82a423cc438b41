"""Run a page's examples, with the reader's changes to its chapter in place.

A change is `{"first": 40, "last": 52, "code": "..."}`: new code for those lines of the chapter.
"""

import ast
import contextlib
import importlib.abc
import importlib.util
import io
import linecache
import re
import sys
import traceback
from importlib import import_module
from pathlib import Path

EXAMPLE, CHANGED = "<example>", "<changed chapter>"
MOST_CHARACTERS = 100_000


def example(code, earlier=(), module=None, changes=()):
    """What the code shows, after the earlier examples that it builds on have run unseen."""
    try:
        with changed(module, changes):
            names = dict(vars(import_module(module))) if module else {"__name__": "__main__"}
            for before in earlier:
                run(before, names)
            return run(code, names)
    except Exception as error:
        return [{"error": describe(error)}]


def trial(module, changes, chapters, fit):
    """Which of the chapters' examples fail after the changes, and what becomes of the fit."""
    docstrings = {chapter: docstrings_of(chapter) for chapter in chapters}
    before = as_text(run(fit, {}))
    try:
        with changed(module, changes):
            import_module(module)
            count, failures = check(docstrings)
            after = run(fit, {})
    except Exception as error:
        return {"error": describe(error)}
    result = {"count": count, "failures": failures}
    if after and "error" in after[-1]:
        return {**result, "fit_error": after[-1]["error"]}
    before, after = marked(before, as_text(after))
    return {**result, "before": before, "after": after}


class Printout(io.StringIO):
    def write(self, text):
        if self.tell() + len(text) > MOST_CHARACTERS:
            raise OverflowError(f"The output is cut off at {MOST_CHARACTERS:,} characters.")
        return super().write(text)


def run(code, names):
    """Run statements up to the first error. Gives what they print or draw, and that error."""
    printout, shown = Printout(), []
    remember(EXAMPLE, code)
    try:
        with contextlib.redirect_stdout(printout), contextlib.redirect_stderr(printout):
            for statement in ast.parse(code, EXAMPLE).body:
                if not isinstance(statement, ast.Expr):
                    exec(compile(ast.Module([statement], []), EXAMPLE, "exec"), names)
                    continue
                value = eval(compile(ast.Expression(statement.value), EXAMPLE, "eval"), names)
                if hasattr(type(value), "_repr_svg_"):
                    shown.append({"svg": value._repr_svg_()})
                elif value is not None:
                    print(repr(value))
    except (Exception, SystemExit) as error:
        shown.append({"error": describe(error)})
    text = printout.getvalue().rstrip("\n")
    return [{"text": text}, *shown] if text else shown


def as_text(shown):
    return "\n".join(part.get("text") or part.get("error", "") for part in shown)


def remember(filename, code):
    """So that an error can quote its line."""
    linecache.cache[filename] = (len(code), None, code.splitlines(keepends=True), filename)


def describe(error):
    """The error, under the last of the reader's own lines that led to it."""
    frames = traceback.extract_tb(error.__traceback__)
    own = [frame.line for frame in frames if frame.filename in (EXAMPLE, CHANGED)]
    if isinstance(error, SyntaxError):
        return f"{(error.text or '').strip()}\n{type(error).__name__}: {error.msg}".strip()
    lines = [*own[-1:], f"{type(error).__name__}: {error}"]
    if isinstance(error, ModuleNotFoundError):
        lines.append("A page has only pyreg and the standard library. Run this on your own Python.")
    return "\n".join(lines)


# A changed chapter. Later chapters hold its functions by name, so all of pyreg is imported anew.


class ChangedChapter(importlib.abc.MetaPathFinder, importlib.abc.Loader):
    def __init__(self, module, code):
        self.module, self.code = module, code

    def find_spec(self, name, path, target=None):
        return importlib.util.spec_from_loader(name, self) if name == self.module else None

    def exec_module(self, module):
        remember(CHANGED, self.code)
        exec(compile(self.code, CHANGED, "exec"), vars(module))


def source_of(module):
    return Path(importlib.util.find_spec(module).origin).read_text(encoding="utf-8")


def take_out_pyreg():
    names = [name for name in sys.modules if name.partition(".")[0] == "pyreg"]
    return {name: sys.modules.pop(name) for name in names}


@contextlib.contextmanager
def changed(module, changes):
    """Inside, importing pyreg gives one with the changes. Afterwards all is as it was."""
    if not changes:
        yield
        return
    lines = source_of(module).splitlines()
    for change in sorted(changes, key=lambda change: change["first"], reverse=True):
        lines[change["first"] - 1 : change["last"]] = change["code"].splitlines()
    finder = ChangedChapter(module, "\n".join(lines) + "\n")
    original = take_out_pyreg()
    sys.meta_path.insert(0, finder)
    try:
        yield
    finally:
        sys.meta_path.remove(finder)
        take_out_pyreg()
        sys.modules.update(original)


def docstrings_of(module):
    """Each docstring that has examples, with the name of the definition that it stands in."""
    tree = ast.parse(source_of(module))
    definitions = (ast.FunctionDef, ast.ClassDef)
    found = [("", ast.get_docstring(tree))] + [
        (top.name, ast.get_docstring(node))
        for top in tree.body
        if isinstance(top, definitions)
        for node in (top, *top.body)
        if isinstance(node, definitions)
    ]
    return [(name, text) for name, text in found if text and ">>>" in text]


def check(docstrings):
    """The number of worked examples, and the first wrong line of each that fails."""
    import doctest  # It is slow to load, and running one example does not need it.

    parser, checker = doctest.DocTestParser(), doctest.OutputChecker()
    leeway = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
    count, failures = 0, []
    for module, found in docstrings.items():
        for name, text in found:
            count += 1
            names = dict(vars(import_module(module)))
            for line in parser.get_examples(text):
                got = as_text(run(line.source, names))
                # An expected error is given with its module, and ours comes after its line.
                want = "..." + line.exc_msg.partition(":")[2] if line.exc_msg else line.want
                if not checker.check_output(want, got + "\n", leeway):
                    chapter = module.rpartition(".")[2]
                    failure = {"source": line.source.strip(), "want": line.want.strip(), "got": got}
                    failures.append({"chapter": chapter, "name": name, **failure})
                    break
    return count, failures


def marked(before, after):
    """Both texts as lists of [piece, whether the other text lacks it]."""
    from difflib import SequenceMatcher

    sides = [re.findall(r"\s*\S+", text) for text in (before, after)]
    words = [[word.strip() for word in side] for side in sides]
    old, new = [], []
    for tag, i, j, k, m in SequenceMatcher(None, *words, autojunk=False).get_opcodes():
        for pieces, stretch in ((old, sides[0][i:j]), (new, sides[1][k:m])):
            for piece in stretch:
                word = piece.lstrip()
                has_moved = tag != "equal" and any(sign.isalnum() for sign in word)
                pieces += [[piece.removesuffix(word), False], [word, has_moved]]
    return old, new
