"""The Python behind the page "Your data" gives pyreg's own report, line and messages."""

import base64
import json
import re
from html.parser import HTMLParser
from pathlib import Path

import pytest

import pyreg
from docs.site.in_browser import answer

PAGE = (Path(__file__).parents[2] / "docs/site/pages/your-data.md").read_text(encoding="utf-8")
MARKUP = "<img src=x onerror=alert(1)>"
MARKED_UP = f"y,{MARKUP},group\n" + "".join(
    f"{(i * i) % 11},{i},{['<b>a</b>', '</svg><script>alert(2)</script>'][i % 2]}\n"
    for i in range(20)
)
AWKWARD = "y:x\n1:2\n3:5\n?:4\n7:8\n4:4\n"


def ask(function, name, text=None, more="", **arguments):
    content = None if text is None else base64.b64encode(text.encode()).decode()
    arguments |= {"name": name, "content": content, "more": more}
    return json.loads(answer(f"your_data.{function}", json.dumps(arguments)))


def fit(formula, name, text=None, estimator="ols", more="", **options):
    found = ask("fit", name, text, more, formula=formula, estimator=estimator, options=options)
    if "refusal" in found:
        return found
    rest = json.loads(answer("your_data.rest", "{}"))
    return rest | {"sections": found["sections"] + rest["sections"]}


def report_written_by(line):
    exec(line, {})
    return Path("report.html").read_text(encoding="utf-8")


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


MODELS = {
    "ols": ("invest ~ value", "grunfeld", {"absorb": ["firm", "year"], "cluster": "firm"}),
    "iv": ("invest ~ [value ~ capital]", "grunfeld", {"where": 'firm != "IBM"', "cov": "HC1"}),
    "logit": ("vote ~ age", "anes96", {"where": "educ > 6"}),
    "probit": ("vote ~ age", "anes96", {"where": "educ > 6"}),
    "poisson": ("TVnews ~ age", "anes96", {"where": "educ > 6", "weights": "income"}),
    "tobit": ("TVnews ~ age", "anes96", {"where": "educ > 6", "more": "left=None, right=7"}),
    "random_effects": ("invest ~ value", "grunfeld", {"entity": "firm", "time": "year"}),
    "prais_winsten": ("TOTEMP ~ GNP", "longley", {"more": "consecutive=True"}),
    "nls": ("foodexp ~ a * income^b", "engel", {"more": 'start={"a": 1, "b": 0.5}'}),
}


@pytest.mark.parametrize(
    "estimator", re.findall(r'value="(\w+)"', PAGE.split('"estimator"')[1].split("</select>")[0])
)
def test_each_estimator_has_every_part_and_a_line_that_gives_the_same(estimator):
    formula, name, options = MODELS[estimator]
    found = fit(formula, f"example:{name}", estimator=estimator, **options)
    assert report_written_by(found["line"]) == found["page"]
    assert len(found["sections"]) == 5
    estimates, _, _, plots, _ = (section["html"] for section in found["sections"])
    assert "<table>" in estimates
    assert "<svg" in plots


@pytest.mark.parametrize(
    ("name", "formula", "estimator"),
    re.findall(r'value="(\w+)" data-formula="(.+?)"(?: data-estimator="(\w+)")?', PAGE),
)
def test_each_bundled_set_shows_its_columns_and_fits_its_formula(name, formula, estimator):
    columns = ask("preview", f"example:{name}")["columns"]
    assert [column["name"] for column in columns] == list(pyreg.example(name))
    assert "refusal" not in fit(formula, f"example:{name}", estimator=estimator or "ols")


@pytest.mark.parametrize("name", ["my data.csv", 'it\'s "é" \\ <b>.csv'])
def test_the_line_gives_the_same_from_the_file_itself(name):
    Path(name).write_text(AWKWARD, encoding="utf-8")
    found = fit("y ~ x", name, AWKWARD, more='sep=":", missing=["?", -999]')
    assert report_written_by(found["line"]) == found["page"]


@pytest.mark.parametrize(
    ("formula", "text"),
    [
        ("y ~ x", ""),
        ("y ~ x", "%PDF-1.4"),
        ("y ~ x", AWKWARD.replace(":", ",")),
        ("y ~ x", "y,x\n1,2\n3,4,5\n6,7\n8,1\n"),
        ("y ~ z", "y,x\n1,2\n3,5\n4,4\n"),
        ("y ~ (x", "y,x\n1,2\n3,5\n4,4\n"),
        ("", "y,x\n1,2\n3,5\n4,4\n"),
    ],
)
def test_a_bad_file_or_formula_gets_pyregs_own_message(formula, text):
    Path("mine.csv").write_text(text, encoding="utf-8")
    with pytest.raises(pyreg.PyregError) as raised:
        pyreg.ols(formula, "mine.csv")
    assert fit(formula, "mine.csv", text) == {"refusal": str(raised.value)}


@pytest.mark.parametrize(
    "more",
    [
        "sep=;",
        "skip=1, skip=2",
        "'text'",
        "**{'skip': 0}",
        "skip=0)(units=0",
        "skip=open('made', 'w')",
        "cov='HC1'",
        "data='other.csv'",
        "colour='red'",
    ],
)
def test_other_options_are_known_literals_given_once(more):
    assert list(fit("foodexp ~ income", "example:engel", more=more, cov="HC0")) == ["refusal"]
    assert not Path("made").exists()


def test_the_preview_follows_the_options_for_reading_and_survives_a_repeated_name():
    found = ask("preview", "a.csv", "y:a b:z:z\n1.50:2:3:4\n?:5:6:7\n", more='sep=":", left=0')
    assert [column["typed"] for column in found["columns"]] == ["y", "`a b`", "z"]
    assert found["rows"] == [["1.50", "2", ""], ["?", "5", ""]]


def test_markup_in_the_data_stays_text():
    found = fit(f"y ~ `{MARKUP}` + group", f"{MARKUP}.csv", MARKED_UP)
    for html in (found["page"], "".join(section["html"] for section in found["sections"])):
        tags, texts, parser = set(), [], HTMLParser()
        parser.handle_starttag = lambda tag, _, tags=tags: tags.add(tag)
        parser.handle_data = texts.append
        parser.feed(html)
        assert not tags & {"img", "b", "script"}
        assert MARKUP in texts
