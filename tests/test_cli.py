"""The command line: its messages, its output files, and the streams it may be given."""

import io
import json
import os
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

import pyreg
from pyreg.cli.main import COMMANDS, main
from pyreg.cli.parser import named_values

ENGEL = ["example:engel", "foodexp ~ income"]
TEXT = "y,x\n2,1\n5,2\n4,3\n9,5\n7,8\n12,9\n"


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("data.csv").write_text(TEXT)
    return lambda *argv: (main(argv), *capsys.readouterr())


def start(*argv, env=(), **streams):
    env = os.environ | {"PYTHONPATH": str(Path(__file__).parents[1])} | dict(env)
    streams = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE) | streams
    return subprocess.Popen([sys.executable, "-m", "pyreg", *argv], env=env, **streams)


@pytest.mark.parametrize(
    ("argv", "message"),
    [
        (["fti", *ENGEL], 'Did you mean "fit"'),
        (["--cov", "fit"], "comes first"),
        (["fit", *ENGEL, "--clustr", "a"], 'Did you mean "--cluster"'),
        (["fit", *ENGEL, "--format", "jsn"], 'Did you mean "json"'),
        (["fit", *ENGEL, "--lags", "2"], "--lags is the window"),
        (["fit", *ENGEL, "--lags", "2"], "needs --cov HAC."),
        (["fit", *ENGEL, "--skip", "z" * 500], "--skip"),
        (["fit", *ENGEL, "--level", "95"], "percentage"),
        (["fit", *ENGEL, "--level", "0.05"], "alpha"),
        (["fit", "example:engel", "foodexp ~ `skip=2`"], '"skip=2"'),
        (["fit", "example:engel", "y", "~", "x"], "in quotes"),
        (["fit", "example:engle", "y ~ x"], 'Did you mean "engel"'),
        (["fit", "absent.csv", "y ~ x"], "No such file"),
        (["fit"], "FILE"),
        (["fit", "data.csv", "y ~ x", "-o", "./data.csv"], "overwrite"),
        (["fit", "absent.csv", "y ~ x", "-o", "t.odt"], "End the name with"),
        (["fit", "absent.csv", "y ~ x", "-o", "t.pdf", "--format", "latex"], "would not open"),
        (["plot", "absent.csv", "y ~ x", "-o", "t.csv"], "End the name with"),
        (["plot", *ENGEL, "--format", "png"], "Add -o"),
        (["fit", *ENGEL, "--alpha", "0.01"], "needs --test"),
        (["fit", *ENGEL, "--alternative", "less"], "needs --test"),
        (["check", *ENGEL, "--only", "vif", "--alpha", "0.01"], "is a table"),
        (["plot", *ENGEL, "--kind", "qq", "--level", "0.9"], "--level applies"),
        (["fit", *ENGEL, "--model", "ols", "--start", "a=1"], "--start does not apply to ols"),
        (["fit", *ENGEL, "--model", "osl"], 'Did you mean "ols"'),
        (["fit", "example:engel", "foodexp ~ income --cov HC1", "--cov", "HC3"], "twice"),
        (["fit", "example:engel", "foodexp ~ income --clustr a"], 'Did you mean "--cluster"'),
        (["fit", "example:engel", "foodexp ~ income --cov"], "no value"),
        (["nls", "example:engel", "foodexp ~ a*income --model ols"], "This command fits nls"),
        (["poisson", *ENGEL, "--anova"], "least squares"),
        (["check", *ENGEL, "--only", "hausman"], "random_effects"),
        (["predict", *ENGEL, "--at", "income=1", "--level", "95"], "percentage"),
        (["change", *ENGEL, "income=1", "--level", "95"], "percentage"),
        (["predict", *ENGEL, "--at", "income"], "NAME=VALUE"),
        (["predict", *ENGEL, "--at", "income=1,income=2"], "twice"),
    ],
)
def test_bad_input_gives_one_line_and_status_2(argv, message, run):
    status, out, err = run(*argv)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert message in err and len(err) < 300


@pytest.mark.parametrize(
    "command",
    [
        *("fit", "nls", "describe", "predict", "explain", "interpret"),
        *("check", "compare", "bias", "simulate", "plot", "report"),
    ],
)
def test_commands_read_files_alike(command, run):
    rest = {
        "describe": [],
        "bias": ["y ~ x", "--omit", "x"],
        "simulate": ["y ~ x", "--samples", "5"],
        "predict": ["y ~ x", "--at", "x=4"],
        "nls": ["y ~ a*x", "--start", "a=1"],
    }.get(command, ["y ~ x"])
    flags = ["--encoding", "cp1252", "--sep", "tab"]
    Path("data.csv").write_text(TEXT.replace(",", "\t"))
    clean = run(command, "data.csv", *flags, *rest)
    Path("data.csv").write_text(TEXT.replace(",", "\t") + "\xa0\n", encoding="cp1252")
    assert "--encoding cp1252" in run(command, "data.csv", *rest)[2]
    assert clean[0] == 0 and run(command, "data.csv", *flags, *rest) == clean


def test_help_lists_the_commands(run, capsys):
    with pytest.raises(SystemExit):
        run()
    assert set(COMMANDS) <= set(capsys.readouterr().out.split())


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_has_help_and_refuses_a_second_value_for_one_flag(command, run, capsys):
    with pytest.raises(SystemExit):
        run(command, "--help")
    assert "--output" in capsys.readouterr().out
    assert "twice" in run(command, "-o", "a.json", "-o", "b.json")[2]


def test_a_repeated_flag_that_takes_a_list_keeps_every_value(run):
    _, out, _ = run("fit", *ENGEL, "--test", "income=0", "--test", "income=1", "--format", "json")
    fit = pyreg.ols(ENGEL[1], ENGEL[0])
    expected = [fit.test(f"income = {value}").statistic for value in (0, 1)]
    assert [test["statistic"] for test in json.loads(out)["tests"]] == expected


def test_two_conditions_must_both_hold(run):
    either, other = "x < 2 or x > 4", "y > 2"
    _, out, _ = run("fit", "data.csv", "y ~ x", "--where", either, "--where", other, "-o", "f.json")
    assert (out, json.loads(Path("f.json").read_text())["n"]) == ("", 3)


@pytest.mark.parametrize(
    ("inside", "outside"),
    [
        ("| firm + year", ["--absorb", "firm,year"]),
        ("--where year < 1940 | year > 1950", ["--where", "year < 1940 | year > 1950"]),
        ("--where 'year > 1940' --cov=HC1", ["--where", "year > 1940", "--cov", "HC1"]),
        ("--where firm != 'US Steel'", ["--where", "firm != 'US Steel'"]),
        ("| firm --cluster firm", ["--absorb", "firm", "--cluster", "firm"]),
    ],
)
def test_a_formula_may_carry_its_own_flags(inside, outside, run):
    expected = run("fit", "example:grunfeld", "invest ~ value", *outside)
    assert expected[0] == 0
    assert run("fit", "example:grunfeld", f"invest ~ value {inside}") == expected


def test_an_estimator_is_a_command_or_a_flag(run):
    rest = ["data.csv", "y ~ a*x^b", "--start", "a=1,b=1"]
    expected = run("nls", *rest)
    assert expected[0] == 0
    assert run("fit", *rest, "--model", "nls") == run("fit", *rest) == expected


def test_names_and_values():
    texts = ["a=1,b = lag(x, 2), `c,=`=x == 1, 2", "city=O'Fallon, IL,lag(y, 2)=3"]
    assert named_values("--at", texts, "") == {
        "a": "1",
        "b": "lag(x, 2)",
        "c,=": "x == 1, 2",
        "city": "O'Fallon, IL",
        "lag(y, 2)": "3",
    }


def test_a_plain_fit_loads_no_other_command_or_format():
    code = f"import sys, pyreg.cli.main as m; m.main({['fit', *ENGEL]}); print(*sys.modules)"
    printed = subprocess.check_output([sys.executable, "-c", code], cwd=Path(__file__).parents[1])
    loaded = printed.decode(errors="replace").splitlines()[-1].split()
    unwanted = ("pyreg.lessons", "pyreg.explore", "pyreg.diagnostics", "pyreg.cli.on_fits")
    assert "pyreg.estimators" in loaded and not set(unwanted) & set(loaded)


def test_absorb_takes_a_list(run):
    fit = ["fit", "example:grunfeld", "invest ~ value"]
    joined = run(*fit, "--absorb", "firm,year")
    assert joined[0] == 0 and joined == run(*fit, "--absorb", "firm", "--absorb", "year")


def test_an_output_file_takes_its_format_from_its_name_and_survives_a_failure(run):
    assert run("fit", "data.csv", "y ~ x", "-o", "fit.json") == (0, "", "")
    assert run("fit", "data.csv", "y ~ z", "-o", "fit.json")[0] == 2
    assert json.loads(Path("fit.json").read_text())["n"] == 6
    run("fit", "data.csv", "y ~ x", "-o", "fit.json", "--format", "latex")
    assert "tabular" in Path("fit.json").read_text()


def test_standard_input_serves_several_passes_and_models(run, monkeypatch, tmp_path):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(TEXT.encode())))
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    rest = ["y ~ x", "y ~ log(x)", "--cov", "HC1"]
    assert run("compare", "-", *rest) == run("compare", "data.csv", *rest)


@pytest.mark.parametrize("encoding", ["ascii", "cp437"])
def test_a_plain_console(encoding, tmp_path):
    env = {"PYTHONIOENCODING": encoding, "TMPDIR": str(tmp_path)}
    process = start("fit", "-", "y ~ 東", env=env)
    out, err = process.communicate(TEXT.replace("x", "東").encode())
    assert (process.returncode, err) == (0, b"") and b"Intercept" in out
    assert not list(tmp_path.iterdir())


@pytest.mark.skipif(os.name != "posix", reason="needs signals")
def test_a_closed_pipe():
    reader, writer = os.pipe()
    os.close(reader)
    process = start("fit", *ENGEL, stdout=writer, env={"PYTHONUNBUFFERED": ""})
    os.close(writer)
    assert (process.communicate()[1], process.returncode) == (b"", 141)


@pytest.mark.skipif(os.name != "posix", reason="needs signals")
def test_ctrl_c(tmp_path):
    def hear_ctrl_c():  # a test run in the background would pass on its deafness
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    process = start("fit", "-", "y ~ x", env={"TMPDIR": str(tmp_path)}, preexec_fn=hear_ctrl_c)
    process.stdin.write(b"1,2\n" * 100_000)  # more than a pipe holds, so pyreg must be reading
    process.send_signal(signal.SIGINT)
    assert (process.communicate()[1], process.returncode) == (b"", 130)
    assert not list(tmp_path.iterdir())


def test_marginal_effects_at_a_point_alone_and_compared(run):
    model = "example:anes96", "vote ~ age + selfLR"
    fit = pyreg.logit(model[1], model[0])
    _, out, _ = run("logit", *model, "--at", "mean", "--format", "json")
    expected = pyreg.marginal_effects(fit, at="mean").coef["age"]
    assert json.loads(out)["marginal_effects"]["age"]["estimate"] == expected
    _, out, _ = run("compare", *model, "--model", "logit", "--at", "selfLR=2", "--format", "json")
    expected = pyreg.marginal_effects(fit, at={"selfLR": 2}).coef["age"]
    assert json.loads(out)["coef"]["age"] == [expected]
