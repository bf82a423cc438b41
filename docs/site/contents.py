"""The site's pages, as Markdown. Each is made from a file of the project, and has no other copy."""

import posixpath
import re
from functools import cache
from pathlib import Path
from typing import NamedTuple

from . import exercises, prose, source
from .fits import fit_for
from .in_browser import running
from .prose import division, fence, folded

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
# Any other chapter's title is its file's name.
TITLES = {
    "exact": "Exact arithmetic",
    "descriptive": "Describing data",
    "simple": "Simple regression",
    "matrix": "Matrices",
    "special": "Tail areas",
    "regression": "Regression as a tool",
    "regressors": "Choosing regressors",
    "sandwich": "Robust standard errors",
    "specification": "Specification tests",
    "derivatives": "The delta method",
    "gauss_newton": "Nonlinear least squares",
    "families": "Logit, probit and Poisson",
    "likelihood": "Maximum likelihood",
}
# A paragraph that presents the example after it, and so goes below the code with it.
INTRODUCTION = re.compile(r"(Here|This|These|Below|Take)\b|.*:$", re.DOTALL)
CHECKS = ("symbolic", "sampled", "expectation", "example", "simulated", "counterexample", "rounded")


class Chapter(NamedTuple):
    part: str
    number: int
    path: str
    theorems: list[str]

    @property
    def name(self):
        return Path(self.path).stem

    @property
    def module(self):
        return self.path.removesuffix(".py").replace("/", ".")

    @property
    def title(self):
        return TITLES.get(self.name, self.name.replace("_", " ").capitalize())


def text_of(path):
    return (ROOT / path).read_text(encoding="utf-8")


def read_chapters():
    """The numbered rows of the reading guide's tables, each under its heading."""
    found, part = [], ""
    for line in text_of("docs/reading.md").splitlines():
        if line.startswith("## "):
            part = line[3:]
        elif row := re.match(r"\| *(\d+) *\|.*?\(\.\./(pyreg/[\w/]+\.py)\)", line):
            found.append(Chapter(part, int(row[1]), row[2], re.findall(r"proofs/\w+\.py", line)))
    return found


def read_theorems():
    """The title of each file in the theorems' table of contents, and the chapters that it names."""
    rows = re.findall(r"^\| \[([^`\]]+)\]\((test_\w+\.py)\)(.*)", text_of("proofs/README.md"), re.M)
    return {
        f"proofs/{file}": (title[0].upper() + title[1:], re.findall(r"pyreg/[\w/]+\.py", rest))
        for title, file, rest in rows
    }


def read_manual():
    """The pages of docs/, in the order in which the README's table names them."""
    pages = {f"docs/{path.name}" for path in ROOT.glob("docs/*.md")} - {"docs/reading.md"}
    rows = "".join(re.findall(r"^\|.*", text_of("README.md"), re.M))
    return sorted(pages, key=lambda page: (page not in rows, rows.find(page), page))


CHAPTERS, THEOREMS, MANUAL = read_chapters(), read_theorems(), read_manual()
PAGE_OF = {
    "README.md": "about",
    "CHANGELOG.md": "manual/changelog",
    "docs/reading.md": "book/index",
    "proofs/README.md": "theorems/index",
    **{chapter.path: f"book/{chapter.name}" for chapter in CHAPTERS},
    **{path: f"theorems/{Path(path).stem.removeprefix('test_')}" for path in THEOREMS},
    **{path: f"manual/{Path(path).stem}" for path in MANUAL},
}


def link(text, path):
    return f"[{text}](/{PAGE_OF[path]}.md)"


# What a docstring's mention of a file becomes.
LINKS = {
    **{path: link(title, path) for path, (title, _) in THEOREMS.items()},
    **{Path(path).name: link(title, path) for path, (title, _) in THEOREMS.items()},
    **{path: link(f"`{path}`", path) for path in MANUAL},
    **{f"{c.name}.py": link(f"chapter {c.number}", c.path) for c in CHAPTERS},
}


def all_pages():
    """The Markdown of each page, by its place in the site."""
    pages, listed = {}, set()
    for path in (path for path in PAGE_OF if path.endswith(".md")):
        pages[PAGE_OF[path]] = with_site_links(path, listed)
    for c in CHAPTERS:
        # On GitHub the guide names files, and here it names chapters.
        row = rf"(?m)^(\| *{c.number} *\| *)\[`{c.name}\.py`\]"
        pages["book/index"] = re.sub(row, rf"\1[{c.title}]", pages["book/index"])
    pages |= {PAGE_OF[chapter.path]: chapter_page(chapter) for chapter in CHAPTERS}
    pages |= {PAGE_OF[path]: theorem_page(path) for path in THEOREMS}
    pages |= {f"source/{path}": listing(path) for path in listed}
    own = {path.stem: text_of(path) for path in sorted(HERE.glob("pages/*.md"))}
    pages |= own
    # A doctest in Markdown needs a blank line before its closing fence, and a page does not.
    pages = {
        name: re.sub(r"\n\n```$(?=\n\n|\n?\Z)", "\n```", text, flags=re.M)
        for name, text in pages.items()
    }
    pages["theorems/index"] += contents([f"/{PAGE_OF[path]}" for path in THEOREMS])
    pages["index"] += contents([name for name in own if name != "index"] + ["book/index"])
    for part in dict.fromkeys(chapter.part for chapter in CHAPTERS):
        pages["index"] += contents([PAGE_OF[c.path] for c in CHAPTERS if c.part == part], part)
    pages["index"] += contents(["theorems/index"], "Proofs")
    manual = [PAGE_OF[path] for path in (*MANUAL, "CHANGELOG.md")]
    pages["index"] += contents([*manual, "About pyreg </about>"], "Manual")
    return pages


def contents(pages, caption=None):
    options = ":hidden:\n" + (f':caption: "{caption}"\n' if caption else "")
    return "\n\n```{toctree}\n" + options + "\n" + "\n".join(pages) + "\n```\n"


def with_site_links(path, listed):
    """A Markdown file whose links lead to pages. Source that has no page is added to `listed`."""

    def to_page(match):
        if match["file"] is None:
            return match[0]
        target = posixpath.normpath(posixpath.join(posixpath.dirname(path), match["file"]))
        if target.startswith("docs/images/"):
            return f"](/{target.removeprefix('docs/')}"
        if target not in PAGE_OF:
            listed.add(target)
        return f"](/{PAGE_OF.get(target, f'source/{target}')}.md"

    code_or_link = r"(?ms)^```.*?^```|`[^`\n]*`|\]\((?!https?:)(?P<file>[^)#]+)"
    return re.sub(code_or_link, to_page, text_of(path))


def listing(path):
    language = "python" if path.endswith(".py") else "text"
    heading = f"---\norphan: true\nnosearch: true\n---\n\n# `{path}`\n\n"
    return heading + fence(language, text_of(path))


def opening(title, docstring):
    question, _, rest = docstring.partition("\n\n")
    lead = division(prose.markdown(question, LINKS), class_="lead")
    return [f"# {title}", lead, prose.markdown(rest, LINKS)]


def chapter_page(chapter):
    docstring, pieces = source.read(ROOT / chapter.path)
    # An example that opens the file calls the code below it, so on a page it comes after that code.
    derivation, example = cut_at_example(docstring, is_introduction=lambda paragraph: True)
    parts = opening(f"{chapter.number}. {chapter.title}", derivation)
    for piece in pieces:
        if piece.kind == "comment":
            parts.append(division(prose.markdown(piece.docstring, LINKS), class_="interlude"))
        elif piece.kind == "imports":
            parts.append(folded(f"What <code>{chapter.path}</code> imports", editable(piece)))
        elif piece.kind == "statements":
            parts.append(editable(piece))
        else:
            parts += [f"## `{piece.name}`", definition(piece)]
    if example:
        parts += ["## The whole method", division(prose.markdown(example, LINKS), class_="worked")]
    parts += [
        "## On real data",
        "This result rests on the code above, and later chapters may explain more of it. When you "
        "change that code, **Try it** shows how the result moves. You may edit the model here too.",
        division(
            fence("pycon", transcript(fit_for(chapter.name))),
            class_="worked",
            id="fit",
            data_module=chapter.module,
            data_chapters=" ".join(other.module for other in CHAPTERS),
        ),
    ]
    if theorems := [path for path in THEOREMS if chapter in chapters_of(path)]:
        claims = [f"- {LINKS[path]}. {claim_of(path)}" for path in theorems]
        parts += ["## Theorems", "\n".join(claims)]
    return "\n\n".join([*parts, exercises.markdown(chapter.name)]) + "\n"


def editable(piece):
    place = {"id": f"code-{piece.name or piece.first}", "data_name": piece.name or "this code"}
    lines = {"data_first": piece.first, "data_last": piece.last}
    return division(fence("python", piece.code), class_="source", **place, **lines)


def cut_at_example(docstring, is_introduction):
    """The text before the first example and its introduction, and the text from there on."""
    paragraphs = prose.paragraphs(docstring)
    examples = [i for i, text in enumerate(paragraphs) if text.startswith(">>>")]
    cut = examples[0] if examples else len(paragraphs)
    if examples and cut > 1 and is_introduction(paragraphs[cut - 1]):
        cut -= 1
    return "\n\n".join(paragraphs[:cut]), "\n\n".join(paragraphs[cut:])


def definition(piece):
    """The derivation, the code, and then the examples."""
    above, below = cut_at_example(piece.docstring, INTRODUCTION.match)
    worked = [below, *(f"`{piece.name}.{name}`: {text}" for name, text in piece.methods)]
    parts = [prose.markdown(above, LINKS), editable(piece)]
    parts += [division(prose.markdown(text, LINKS), class_="worked") for text in worked if text]
    return "\n\n".join(parts)


def transcript(code):
    """The lines as they look when typed at Python's prompt."""
    names, lines = {}, []
    for line in code.splitlines():
        shown = running.run(line, names)
        if any("error" in part for part in shown):
            raise ValueError(running.as_text(shown))
        lines += [f">>> {line}", *running.as_text(shown).splitlines()]
    return "\n".join(lines)


def chapters_of(theorem):
    return [c for c in CHAPTERS if theorem in c.theorems or c.path in THEOREMS[theorem][1]]


def claim_of(theorem):
    return prose.markdown(prose.paragraphs(source.read(ROOT / theorem)[0])[0]).replace("\n", " ")


@cache
def proper_names():
    """How the theorems spell the words that they never write in lower case: Wald, Sargan's, OLS."""
    text = " ".join(source.read(ROOT / path)[0] for path in THEOREMS)
    words = set(re.findall(r"(?<=[a-z,][ –\n])[A-Za-z]+(?:'s)?(?![\w'])", text))
    plain = {word.lower().replace("'", ""): word for word in sorted(words) if word[0].isupper()}
    return {name: word for name, word in plain.items() if name not in words}


def theorem_page(path):
    docstring, pieces = source.read(ROOT / path)
    parts = opening(THEOREMS[path][0], docstring)
    used = ", ".join(link(f"{c.number}. {c.title}", c.path) for c in chapters_of(path))
    parts += [
        "## The checks",
        f"`pytest {path}` runs these on the code of {used}. Each is marked with "
        "[how much it establishes](/theorems/index.md#kinds-of-check).",
    ]
    shared, spellings = [], proper_names()
    for piece in pieces:
        if not piece.name.startswith("test_"):
            shared.append("\n".join(text_of(path).splitlines()[piece.first - 1 : piece.last]))
            continue
        claim = " ".join(spellings.get(word, word) for word in piece.name.split("_")[1:])
        kinds = [kind for kind in CHECKS if re.search(rf"^@{kind}\b", piece.code, re.M)]
        marks = "".join(f' <span class="kind">{kind}</span>' for kind in kinds)
        inside = prose.markdown(piece.docstring, LINKS) + "\n\n" + fence("python", piece.code)
        parts.append(folded(claim[0].upper() + claim[1:] + marks, inside))
    parts.append(folded("What the checks share", fence("python", "\n\n\n".join(shared))))
    return "\n\n".join(parts) + "\n"
