"""The Markdown from which the site is built."""

from docs.site import prose
from docs.site.contents import CHAPTERS, ROOT, THEOREMS, all_pages, text_of


def test_the_book_has_every_chapter_in_order():
    files = [*ROOT.glob("pyreg/[a-z]*.py"), *ROOT.glob("pyreg/methods/[a-z]*.py")]
    names = {path.stem for path in files} - {"errors", "guard_digits"}
    assert sorted(chapter.name for chapter in CHAPTERS) == sorted(names)
    assert [chapter.number for chapter in CHAPTERS] == list(range(1, len(names) + 1))


def test_every_theorem_has_a_page():
    files = [f"proofs/{path.name}" for path in ROOT.glob("proofs/test_*.py")]
    stated = {path for path in files if "**Derivation" in text_of(path).split('"""')[1]}
    assert stated and stated <= set(THEOREMS)


def test_a_link_to_source_leads_to_its_page():
    pages = all_pages()
    for target in ("book/simple", "theorems/units", "source/pyreg/fitting/fit.py"):
        assert f"](/{target}.md)" in pages["book/index"] and pages[target]


def test_a_chapter_shows_its_code_before_the_example_that_calls_it():
    page = all_pages()["book/instruments"]
    assert page.index("def sargan(") < page.index("sargan(stages)")


def test_signs_in_prose_are_not_read_as_markup():
    assert prose.markdown("y* < a_b in `a_b`, **so**") == r"y\* \< a\_b in `a_b`, **so**"
    assert "a &lt; b" in prose.markdown("If\n\n    a < b")
