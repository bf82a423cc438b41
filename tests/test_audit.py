"""`pyreg.testing.audit` passes honest routines, catches faulty ones, and says what went wrong.

AUDIT_SEEDS=3 in the environment repeats the searches over that many seeds.
"""

import json
import os
import subprocess
import sys
import time
import warnings
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from functools import cache
from itertools import islice
from pathlib import Path
from random import Random
from types import SimpleNamespace

import pytest
from hypothesis import find

import pyreg
from pyreg.cli.main import main
from pyreg.testing import audit, data_sets, panels
from pyreg.testing.calling import Caller
from pyreg.testing.checks import THEOREMS, Trial
from pyreg.testing.problems import Problem, problems
from pyreg.testing.slips import likely_slip
from pyreg.testing.truth import truth_if_fair

from .routines import FAULTY, HONEST, gram_schmidt_in_place, normal_equations, solved

SMALL = Problem.of([1, 2, 4, 3, 8], [[0, 1, 2, 3, 5]])


@cache
def fair_problems():
    """What one audit tries, with the exact answers, so that many routines share one search."""
    return list(filter(None, map(truth_if_fair, problems(Random(1)))))


def failures(routine, truths):
    return [failure for t in truths for failure in Trial(Caller(routine), t).failures.values()]


@pytest.mark.parametrize("routine", HONEST, ids=lambda routine: routine.__name__)
def test_an_honest_routine_raises_no_alarm(routine):
    pytest.importorskip(HONEST[routine])
    assert failures(routine, fair_problems()[::4]) == []


@pytest.mark.parametrize("mistake", FAULTY)
def test_a_faulty_routine_is_caught_and_its_slip_named(mistake):
    routine, check, words = FAULTY[mistake]
    trials = (Trial(Caller(routine), truth) for truth in fair_problems())
    failed = (trial for trial in trials if check in trial.failures)
    cases = [(trial.truth, trial.failures[check].got) for trial in islice(failed, 5)]
    assert cases
    if words:
        assert words in likely_slip(check, cases)


@pytest.mark.needs("$AUDIT_SEEDS")
@pytest.mark.parametrize("seed", range(int(os.environ.get("AUDIT_SEEDS", 1))))
def test_whole_audits_over_many_seeds(seed):
    for routine, package in HONEST.items():
        pytest.importorskip(package)
        assert audit(routine, seed).failures == [], routine.__name__
    for mistake, (routine, check, words) in FAULTY.items():
        failure = audit(routine, seed).failures[0]
        assert failure.check == check, mistake
        assert not words or words in failure.slip, mistake


def test_the_problems_reach_each_awkward_trait():
    tried = [truth.problem for truth in fair_problems()]
    assert {len(problem.xs) for problem in tried} == set(range(1, 8))
    assert max(len(problem.y) for problem in tried) > 1000
    assert any(len(set(zip(*problem))) < len(problem.y) for problem in tried)
    assert any(min(x) > 1e4 for problem in tried for x in problem.xs)
    assert any(min(problem.y) > 1e8 for problem in tried)
    assert any(max(problem.y) < 0 for problem in tried)


def test_a_failure_is_shrunk_to_the_first_size_that_shows_it():
    verdict = audit(FAULTY["the normal past 30 rows"][0])
    [failure] = verdict.failures
    assert not verdict.passed and not verdict
    assert (failure.check, len(failure.y), len(failure.X[0])) == ("p", 31, 2)
    assert failure.expected == pytest.approx(normal_equations(failure.X, failure.y)["p"])


def test_a_seed_gives_one_verdict_even_on_a_routine_with_a_memory():
    def audit_afresh():
        all_y = []

        def remembers(X, y):
            all_y.extend(y)
            return solved(X, all_y[: len(y)])

        return audit(remembers, seed=3)

    first = audit_afresh()
    assert first.failures[0].check == "coef"
    assert first.to_dict() == audit_afresh().to_dict()


def test_each_identity_can_fail():
    def shifted_by_the_first_row(X, y):
        return [b + X[0][1] + y[0] + 1 for b in solved(X, y)]

    problem = Problem.of([1, 2, 4, 3, 8], [[1, 2, 3, 4, 6]])
    failed = Trial(Caller(shifted_by_the_first_row), truth_if_fair(problem)).failures
    names = list(THEOREMS)
    assert list(failed) == ["coef", *names[names.index("zero sum") :]]


@pytest.mark.parametrize(
    ("package", "form"),
    [
        ("math", lambda _, b: (value for value in b)),
        ("math", lambda _, b: [[Fraction(value)] for value in b]),
        ("math", lambda _, b: {"coef": {"const": b[0], "x": b[1]}, "se": None}),
        ("math", lambda _, b: SimpleNamespace(coef=b)),
        ("numpy", lambda numpy, b: numpy.array(b).reshape(-1, 1)),
        ("numpy", lambda numpy, b: {"coef": numpy.array([b])}),
        ("pandas", lambda pandas, b: pandas.Series(b, index=["const", "x"])),
        ("pandas", lambda pandas, b: pandas.DataFrame({"estimate": b})),
        ("pandas", lambda pandas, b: pandas.DataFrame({"coef": b, "name": ["const", "x"]})),
    ],
)
def test_coefficients_are_read_in_any_container(package, form):
    module = pytest.importorskip(package)
    assert Caller(lambda X, y: form(module, [1.5, 2.0])).answer(SMALL) == {"coef": [1.5, 2.0]}


@pytest.mark.parametrize(
    ("result", "got"),
    [
        (None, "None"),
        ("12", "'12'"),
        ([1.0], "1 number"),
        ([1j, 2], "1j"),
        ([[1, 2], [3, 4]], "a matrix of 2 × 2"),
        (([1, 2], 0.5), "a tuple of 2 parts of different sizes"),
        ({"beta": [1, 2]}, 'the keys "beta"'),
        ({"coef": [1, 2], "r2": [1, 2]}, "2 numbers"),
    ],
)
def test_a_result_of_the_wrong_shape_is_a_finding(result, got):
    failure = audit(lambda X, y: result).failures[0]
    assert (failure.check, failure.got) == ("shape", got)


def test_an_exit_and_a_nan_are_findings():
    [exited] = audit(lambda X, y: sys.exit("bye")).failures
    assert exited.check == "runs" and "bye" in exited.got and "test_audit.py" in exited.got
    assert audit(lambda X, y: [float("nan")] * len(X[0])).failures[0].check == "coef"


def test_only_ill_conditioned_data_may_be_refused_as_singular():
    def refuses(X, y):
        raise ValueError("singular matrix")

    years = Problem.of(SMALL.y, [[2000, 2005, 2010, 2015, 2025]])
    assert failures(refuses, [truth_if_fair(years)]) == []
    assert failures(refuses, [truth_if_fair(SMALL)])[0].check == "runs"


def test_printing_is_silenced_and_oddities_are_noted(capsys):
    verdict = audit(lambda X, y: {"coef": gram_schmidt_in_place(X, y), "adjr2": 0})
    assert verdict.passed and capsys.readouterr().out == ""
    in_place, unknown_key = verdict.notes
    assert "in place" in in_place and "adj_r2" in unknown_key
    assert 16 - verdict.digits[1e6] == pytest.approx(6, abs=2)


def test_the_normal_equations_lose_twice_the_digits_that_qr_does():
    assert 16 - audit(solved).digits[1e6] == pytest.approx(12, abs=2)


def test_bad_arguments_are_refused():
    for call in (
        lambda: audit([1.0, 2.0]),
        lambda: audit(solved, seed="one"),
        lambda: find(data_sets(3, 1), bool),
        lambda: find(panels(periods=[1]), bool),
    ):
        with pytest.raises(pyreg.PyregError):
            call()


@pytest.fixture
def homework(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    Path("homework.py").write_text(
        "print('loading')\n"
        "from tests.routines import solved as right\n"
        "def nothing(X, y): return [float('nan')] * len(X[0])\n"
        "def markup(X, y): raise ValueError('<b>&')\n"
    )
    Path("broken.py").write_text("def ols(:\n")
    yield
    sys.modules.pop("homework", None)


def test_the_command_exits_1_on_a_failure(homework, capsys):
    assert main(["audit", "homework:right"]) == 0
    assert capsys.readouterr().out.startswith("Audit of solved: passed")
    assert main(["audit", "homework.py:nothing", "--format", "json"]) == 1
    assert json.loads(capsys.readouterr().out)["failures"][0]["got"] == [None, None]
    assert main(["audit", "homework:markup", "--format", "html"]) == 1
    assert "&lt;b&gt;&amp;" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("routine", "words"),
    [
        ("homework", "as in homework:ols"),
        ("homework:rihgt", 'Did you mean "right"?'),
        ("homework:__name__", "takes a function"),
        ("absent:ols", "No module named"),
        ("absent.py:ols", "There is no file"),
        ("broken.py:ols", "SyntaxError"),
    ],
)
def test_the_command_exits_2_if_it_cannot_find_the_routine(routine, words, homework, capsys):
    assert main(["audit", routine]) == 2
    assert words in capsys.readouterr().err


def test_an_audit_leaves_no_file_and_changes_nothing_in_its_host(tmp_path):
    program = (
        "import decimal, gc, os, random, sys, warnings\n"
        "def state():\n"
        "    python = sys.path, sys.stdout, sys.getrecursionlimit(), gc.callbacks, os.environ\n"
        "    return repr((python, warnings.filters, random.getstate(), decimal.getcontext()))\n"
        "before = state()\n"
        "from pyreg.testing import audit\n"
        "assert audit(lambda X, y: [0] * len(X[0])).failures[0].check == 'coef'\n"
        "assert state() == before and 'hypothesis' not in sys.modules"
    )
    env = os.environ | {"PYTHONPATH": str(Path(pyreg.__file__).parents[1])}
    subprocess.run([sys.executable, "-c", program], cwd=tmp_path, env=env, check=True)
    assert not list(tmp_path.iterdir())


def test_audits_in_several_threads_leave_the_printing_and_the_warnings_alone():
    def routine(X, y):
        filters_seen.append(list(warnings.filters))
        time.sleep(0.001)  # which lets another thread in
        raise ValueError

    filters_seen, before = [], (sys.stdout, sys.stderr)
    with ThreadPoolExecutor(3) as threads:
        assert not any(threads.map(audit, [routine] * 3))
    assert (sys.stdout, sys.stderr) == before
    assert all(filters == warnings.filters for filters in filters_seen)
