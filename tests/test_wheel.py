"""The package as it is linked for the wheel. CI also runs every other test on the wheel itself."""

import pickle
import subprocess
import sys
from pathlib import Path

import pytest
from linker import LinkError, joined, link

import pyreg

ROOT = Path(__file__).parents[1]
HELP = """
import inspect, pyreg
fit = pyreg.ols("invest ~ value + capital", "example:grunfeld", absorb="firm")
results = [fit, fit.exact, fit.effects, fit.anova(), fit.coef, fit.test("value = 0")]
results += [pyreg.nls("invest ~ a*value^b", "example:grunfeld", {"a": 1, "b": 1})]
results += [f(fit) for f in (pyreg.explain, pyreg.vif, pyreg.influence, pyreg.plot, pyreg.report)]
results += [pyreg.check(fit).findings["normality"], pyreg.interpret(fit)["value"]]
results += [pyreg.describe([1, 2])["x"], pyreg.example("engel")["income"]]
for thing in [*(getattr(pyreg, name) for name in pyreg.__all__), *map(type, results)]:
    print(thing.__module__, thing.__name__, inspect.signature(thing.__init__), thing.__doc__)
    for name, member in inspect.getmembers(thing) if inspect.isclass(thing) else ():
        print(name, "" if name.startswith("_") else member.__doc__)
"""


@pytest.fixture(scope="module")
def linked(tmp_path_factory):
    place = tmp_path_factory.mktemp("linked")
    link(ROOT / "pyreg", place / "pyreg")
    return place


def output(place, program, given=b""):
    command = [sys.executable, "-I", "-S", "-X", "utf8", "-c"]
    program = f"import sys; sys.path.insert(0, {str(place)!r})\n{program}"
    return subprocess.check_output([*command, program], input=given)


def test_the_core_is_copied_whole(linked):
    for chapter in ROOT.glob("pyreg/[a-z]*.py"):
        copy = linked / "pyreg" / chapter.name
        assert copy.read_text(encoding="utf-8") == chapter.read_text(encoding="utf-8")


def test_help_says_the_same_of_public_names_and_results(linked):
    assert output(linked, HELP).splitlines() == output(ROOT, HELP).splitlines()


@pytest.mark.parametrize("order", [1, -1])
def test_a_pickle_passes_between_the_source_and_the_wheel(linked, order):
    writer, reader = [ROOT, linked][::order]
    model = "invest ~ log(value) + firm"
    start = "import pickle, pyreg; send = lambda x: pickle.dump(x, sys.stdout.buffer); "
    sent = output(writer, f"{start}send(pyreg.Accumulator({model!r}).add('example:grunfeld'))")
    answer = output(reader, f"{start}send(pickle.load(sys.stdin.buffer).fit().to_dict())", sent)
    assert pickle.loads(answer) == pyreg.ols(model, "example:grunfeld").to_dict()


def test_threads_can_be_the_first_to_use_it(linked):
    program = """
import pyreg
from concurrent.futures import ThreadPoolExecutor
from importlib import import_module
sys.setswitchinterval(1e-5)
def found(name):
    return getattr(import_module(f"pyreg.{pyreg._HOME_OF[name]}"), name) is getattr(pyreg, name)
print(all(ThreadPoolExecutor(12).map(found, pyreg.__all__)))
"""
    assert output(linked, program).strip() == b"True"


def join(folder, **modules):
    for name, text in {"__init__": '"""A folder."""', **modules}.items():
        (folder / f"{name}.py").write_text(text)
    return joined(folder, public=())


def test_text_that_looks_like_a_comment_or_an_import_is_kept(tmp_path):
    text = 'TEXT = """\n# one\n\nfrom .b import two\n"""'
    assert f"{text}\n" in join(tmp_path, a=f"{text}  # a comment\n")


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("def f(): ...", "f = 1"),
        ("from math import log", "from cmath import log"),
        ("from math import pow", "x = pow(2, 3)"),
        ("x = 1", "from . import a"),
        ("x = 1", "from .a import x as y"),
        ("x = 1", "for x in range(2): ..."),
    ],
)
def test_source_that_would_change_its_meaning_is_refused(tmp_path, a, b):
    with pytest.raises(LinkError, match=r"[ab]\.py"):
        join(tmp_path, a=a, b=b)
