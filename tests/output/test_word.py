"""Word files, read back, and the size that a PNG declares."""

import io
import os
import struct
import sys

import pytest

import pyreg
from pyreg.cli.main import main
from pyreg.output.csv import DataTable
from pyreg.output.document import Heading, Lines, Paragraph, Table
from pyreg.output.word import render_word

SMALL = {"x": [1, 2, 3, 5, 8], "y": [2, 5, 4, 9, 7]}
ENGEL = ["example:engel", "foodexp ~ income"]


@pytest.fixture
def read():
    docx = pytest.importorskip("docx")
    pytest.importorskip("vl_convert")
    return lambda content: docx.Document(io.BytesIO(content))


def cells_of(table):
    return [[cell.text for cell in row.cells] for row in table.rows]


def test_a_fit_is_a_real_table_under_a_header_that_repeats(read, tmp_path):
    fit = pyreg.ols("y ~ x", SMALL)
    fit.save(tmp_path / "fit.DOCX")
    document = read((tmp_path / "fit.DOCX").read_bytes())
    table = document.tables[0]
    name, estimate, se, *_ = cells_of(table)[2]
    assert name == "x"
    assert [float(estimate), float(se)] == pytest.approx([fit.coef["x"], fit.se["x"]], rel=1e-4)
    assert [bool(row._tr.xpath(".//w:tblHeader")) for row in table.rows] == [True, False, False]
    assert table.rows[2]._tr.xpath(".//w:jc/@w:val")[:2] == ["left", "right"]
    assert document.paragraphs[0].style.name == "Heading 1"
    assert document.core_properties.author == document.core_properties.comments == ""


def test_a_wide_table_fits_the_page_and_loses_no_cell(read):
    data = {f"column{j}": [1000 * j + i for i in range(40)] for j in range(30)}
    document = read(DataTable(data).to_docx())
    page, found = document.sections[0], {}
    for table in document.tables:
        width = sum(column.width for column in table.columns)
        assert width <= page.page_width - page.left_margin - page.right_margin
        found |= {name: list(map(int, cells)) for name, *cells in zip(*cells_of(table))}
    assert found == data


def test_a_report_holds_each_plot_with_a_description(read):
    report = pyreg.report(pyreg.ols("y ~ x", SMALL))
    descriptions = read(report.to_docx()).element.xpath(".//wp:docPr/@descr")
    assert len(descriptions) == len(report.plots) > 0
    for description, plot in zip(descriptions, report.plots.values()):
        assert plot.figure.title in description


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ('</w:t><w:fldSimple w:instr="DATE"/>&amp;', None),
        ("{ DATE } {0} 東京", None),
        ("a\x00\x13b\n\ud800\uffff", r"a\x00\x13b\n\ud800\uffff"),
    ],
)
def test_text_stays_text(read, text, shown):
    shown = shown or text
    figure = pyreg.plot(SMALL, "y").figure._replace(title=text, x_label=text, caption=text)
    blocks = [Heading(text), Paragraph(text), Lines([text]), Table([text], [[text]], "l"), figure]
    document = read(render_word(blocks))
    assert [paragraph.text for paragraph in document.paragraphs[:3]] == [shown] * 3
    assert document.paragraphs[-1].text.endswith(shown)
    assert cells_of(document.tables[0]) == [[shown], [shown]]
    assert not document.element.xpath(".//w:fldSimple | .//w:fldChar")


@pytest.mark.parametrize("command", ["fit", "augment", "plot", "report"])
def test_commands_write_word(read, command, tmp_path):
    assert main([command, *ENGEL, "-o", str(tmp_path / "x.docx")]) == 0
    document = read((tmp_path / "x.docx").read_bytes())
    assert bool(document.tables) == (command != "plot")
    assert bool(document.inline_shapes) == (command in ("plot", "report"))


@pytest.mark.parametrize("library", ["docx", "vl_convert"])
def test_a_missing_library_is_named_and_the_old_file_stays(read, library, monkeypatch, tmp_path):
    monkeypatch.setitem(sys.modules, library, None)
    (tmp_path / "x.docx").write_text("old")
    with pytest.raises(pyreg.PyregError, match=f"pip install .*{library.replace('_', '-')}"):
        pyreg.plot(SMALL, "y").save(tmp_path / "x.docx")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


@pytest.mark.skipif(not hasattr(os, "openpty"), reason="needs a pseudo-terminal")
def test_word_is_never_sent_to_a_terminal(read, capsys):
    assert main(["fit", *ENGEL, "--format", "docx"]) == 2
    assert capsys.readouterr().out == ""
    screen, terminal = os.openpty()
    with open(screen), open(terminal):
        assert main(["fit", *ENGEL, "--format", "docx", "-o", os.ttyname(terminal)]) == 2
    assert "terminal" in capsys.readouterr().err


def test_a_png_is_as_wide_as_its_svg():
    pytest.importorskip("vl_convert")
    png = pyreg.plot(SMALL, "y").to_png()
    [pixels] = struct.unpack_from(">I", png, 16)
    [pixels_per_metre] = struct.unpack_from(">I", png, png.index(b"pHYs") + 4)
    assert pixels / pixels_per_metre / 0.0254 == pytest.approx(520 / 96, rel=1e-3)


def test_a_table_too_large_for_word_is_refused(read):
    assert len(read(DataTable(x=range(500)).to_docx()).tables[0].rows) == 501
    with pytest.raises(pyreg.PyregError, match="csv"):
        DataTable(x=range(25_001), y=range(25_001)).to_docx()
