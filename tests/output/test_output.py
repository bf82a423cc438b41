"""The renderers: nothing too wide, nothing lost, and a user's text never becomes markup."""

import os
import re
import stat
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest
from hypothesis import given, strategies as st

import pyreg
from pyreg.output import html, latex, markdown, svg, text
from pyreg.output.axis import Axis
from pyreg.output.characters import display_width, visible
from pyreg.output.document import Heading, Lines, Paragraph, Table
from pyreg.output.figure import Curve, Figure, Points
from pyreg.output.files import write_whole

NAMES = [
    *("a|b", "*a*", "_a_", "$a$", "a\\b", "<b>&amp;", "[1]", "`a`", "50% #1 {x}^2~", "a--b"),
    *("\x1b[31m", "a\nb", "\u202eabc", "\x00\ufffe\ud800", "東京", "São ğ Ж", "σ̂² β₁ ≠ ŷ Σ√"),
]
words = st.text("ab σ\u0302東:[\x1b\n\u202e", max_size=120)
numbers = st.floats().map(lambda x: f"{x:.5g}")
finite = st.floats(allow_nan=False, allow_infinity=False)
needs_posix = pytest.mark.skipif(os.name != "posix", reason="needs links and devices")


def everywhere(name):
    table = Table([name, name], [[name, "1.5"], [name, name]], rules=[1])
    return [Heading(name), Paragraph(name), Lines([name]), table]


@st.composite
def tables(draw):
    align = draw(st.text("lr", min_size=1, max_size=12))
    row = st.tuples(*(words if side == "l" else numbers | words for side in align))
    return Table(draw(st.just(()) | row), draw(st.lists(row, min_size=1, max_size=3)), align)


@given(tables(), words, st.sampled_from([None, "ascii", "cp1252"]))
def test_text_is_narrow_safe_and_encodable(table, line, encoding):
    printed = text.render_text(
        [Heading(line), Lines([" " * len(line) + line * 2]), table], encoding
    )
    printed.encode(encoding or "utf-8")
    for line in printed.split("\n"):
        assert display_width(line) <= 80
        assert line.isprintable()


@given(tables())
def test_a_table_loses_no_character(table):
    printed = text.render_text([table])
    cells = "".join(visible(cell) for row in (table.header, *table.rows) for cell in row)
    assert all(printed.count(char) >= cells.count(char) for char in set(cells) - {" "})


def test_a_wide_table_splits_into_panels_that_repeat_the_first_column():
    values = [f"{i}2345.6789" for i in range(12)]
    printed = text.render_text([Table(["", *"abcdefghijkl"], [["wage", *values]])])
    assert printed.count("wage") == 2
    assert re.findall(r"[\d.]+", printed) == values


def test_points_line_up_after_wide_and_combining_characters():
    table = Table((), [["σ̂", "1.25"], ["東京", "130.5"], ["x", "(0.125)"]])
    for encoding in (None, "ascii"):
        lines = text.render_text([table], encoding).split("\n")
        assert len({display_width(line.split(".")[0]) for line in lines}) == 1


def test_a_long_line_hangs():
    first, second = text.render_text([Lines(["  b = " + "1 + " * 25 + "2"])]).split("\n")
    assert first.startswith("  b")
    assert re.match(r" {6}\S", second)


def test_only_what_the_encoding_lacks_is_spelt_out():
    assert text.for_encoding("R² é σ̂ ≠", "cp1252") == "R² é sigma-hat !="
    assert text.for_encoding("R² é", "ascii") == "R^2 \\xe9"


@pytest.mark.parametrize("encoding", ["ascii", "cp1252"])
def test_print_works_on_a_plain_console(encoding):
    code = (
        "import pyreg; fit = pyreg.ols('y ~ ж', {'ж': [1, 2, 3], 'y': [1, 3, 2]});"
        "print(fit, fit.test('ж = 0'), pyreg.plot(fit))"
    )
    printed = subprocess.check_output(
        [sys.executable, "-c", code],
        env={**os.environ, "PYTHONIOENCODING": encoding},
        cwd=Path(pyreg.__file__).parents[1],
    )
    assert b"\\u0436 != 0" in printed
    assert b"&#1078;" in printed


@pytest.mark.parametrize("name", NAMES)
def test_names_stay_text_in_html_and_svg(name):
    figure = Figure(name, name, name, [Points([0], [0], name)], name, [name])
    root = ElementTree.fromstring(html.render_html([*everywhere(name), figure]))
    found = [
        part.tag.split("}")[-1] for part in root.iter() if visible(name) == "".join(part.itertext())
    ]
    assert {"h3", "p", "pre", "th", "td", "text", "title", "figcaption"} <= set(found)


def test_names_stay_text_in_markdown():
    parser = pytest.importorskip("markdown_it").MarkdownIt().enable(["table", "strikethrough"])
    for name in [*NAMES, "# a", "- a", "1. a", "```", "~~a~~", "![a](b)"]:
        root = ElementTree.fromstring(
            f"<a>{parser.render(markdown.render_markdown(everywhere(name)))}</a>"
        )
        found = [part.tag for part in root.iter() if (part.text or "").strip() == visible(name)]
        assert found == ["h2", "p", "code", "th", "th", "td", "td", "td"]


def test_dollars_do_not_become_mathematics_in_markdown():
    assert r"\$x\$" in markdown.render_markdown([Table(["$x$"], [["1"]])])


def test_latex_is_ascii_and_guards_a_leading_bracket():
    source = latex.render_latex([block for name in NAMES for block in everywhere(name)])
    assert source.isascii()
    assert "\n{}[2] & " in latex.render_latex([Table((), [["[1]", "1"], ["[2]", "2"]])])


@pytest.mark.needs("pdflatex")
def test_latex_compiles_without_packages_and_stays_on_the_page(tmp_path):
    long = Table(["Row", "Text"], [[str(i), "some words " * (i % 20)] for i in range(120)], "rl")
    wide = Table(["", *"abcdefghijkl"], [["wage_" * 20, *["-12345.678"] * 12]])
    blocks = [block for name in NAMES for block in everywhere(name)]
    body = latex.render_latex([*blocks, long, wide, Lines(["x + " * 60]), Paragraph("a_b:" * 50)])
    source = f"\\documentclass{{article}}\n\\begin{{document}}\n{body}\n\\end{{document}}\n"
    (tmp_path / "page.tex").write_text(source)
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "page.tex"]
    log = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert log.returncode == 0, log.stdout
    assert "Overfull" not in log.stdout


def test_a_result_shows_itself_in_every_format():
    fit = pyreg.ols("foodexp ~ income", pyreg.example("engel"))
    for shown in (str(fit), fit.to_markdown(), fit.to_latex(), fit.to_html(), fit._repr_html_()):
        assert f"{fit.coef['income']:.5f}" in shown


@given(finite, finite)
def test_any_range_has_distinct_even_ticks(a, b):
    axis = Axis(min(a, b), max(a, b))
    shares, labels = zip(*axis.ticks(8))
    assert 2 <= len(set(labels)) == len(labels) <= 8
    assert all(0 <= share <= 1 for share in (*shares, *axis.positions([a, b])))


def test_ticks_stand_where_their_labels_say():
    axis = Axis(-37.0, 1234.0)
    for share, label in axis.ticks(8):
        assert float(label) % 100 == 0
        assert [share] == pytest.approx(axis.positions([float(label)]))


@given(st.lists(st.tuples(st.floats(), st.floats()), max_size=5))
def test_any_floats_can_be_drawn(pairs):
    x, y = [a for a, _ in pairs], [b for _, b in pairs]
    drawn = svg.draw(Figure("", "", "", [Points(x, y), Curve(x, y)]))
    ElementTree.fromstring(drawn)
    assert not re.search("nan|inf", drawn)


@needs_posix
def test_saving_follows_a_link_and_keeps_permissions(tmp_path):
    target, link = tmp_path / "page.html", tmp_path / "link.html"
    target.write_text("old")
    target.chmod(0o640)
    link.symlink_to(target)
    write_whole(link, "σ")
    assert link.is_symlink()
    assert target.read_bytes() == "σ".encode()
    assert stat.S_IMODE(target.stat().st_mode) == 0o640


def test_a_failed_save_leaves_the_old_file_and_no_other(tmp_path, monkeypatch):
    def fail(*_):
        raise OSError(28, "No space left on device")

    target = tmp_path / "page.html"
    target.write_text("old")
    monkeypatch.setattr(os, "replace", fail)
    with pytest.raises(pyreg.PyregError, match="No space left"):
        write_whole(target, "new")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


@pytest.mark.parametrize("name", ["", "absent/page.html", "absent/", "a\0b"])
def test_a_bad_path_is_refused(tmp_path, name):
    with pytest.raises(pyreg.PyregError, match="Cannot write"):
        write_whole(f"{tmp_path}/{name}", "text")


@needs_posix
def test_saving_to_a_stream_writes_through_it(capfd):
    write_whole("/dev/stdout", "text")
    assert capfd.readouterr().out == "text"
