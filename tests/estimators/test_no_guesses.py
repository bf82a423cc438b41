"""The formula and the options decide every number: not the values, nor the order of the rows."""

import json
import random
import re

import pytest
from hypothesis import Phase, given, settings, strategies as st

import pyreg
from pyreg import PyregError, StudentT, ols
from pyreg.cli.main import main
from pyreg.output.numbers import p_value

from .. import reference

MACRO, GRUNFELD = pyreg.example("macrodata"), pyreg.example("grunfeld")
PANEL = {"entity": "firm", "time": "year"}


def taken(data, rows):
    return {name: [column[row] for row in rows] for name, column in data.items()}


def students_p(fit, term):
    return 2 * StudentT(fit.inference.df).sf(abs(fit.t[term]))


# The law of a p-value.


def test_plain_columns_have_one_p_in_any_order():
    data = pyreg.derive(MACRO, d="diff(tbilrate)", l="lag(tbilrate)")
    for rows in (range(203), range(202, -1, -1)):
        assert ols("d ~ l", taken(data, rows)).p["l"] == pytest.approx(0.0553, abs=5e-5)


def test_the_table_has_students_p_and_one_line_has_dickey_and_fullers():
    data = {"y": [4, 5, 7, 10, 13, 17, 23, 31, 40, 50, 63]}
    fit = ols("diff(y) ~ lag(y)", data)
    assert fit.p["lag(y)"] == students_p(fit, "lag(y)") < 1e-6
    [line] = [note for note in fit.notes() if "unit root" in note]
    assert p_value(pyreg.dickey_fuller("y", data).p) in line
    assert "from zero" not in str(pyreg.interpret(fit))


def test_a_model_of_a_change_with_other_regressors_has_its_p_and_f():
    fit = ols("diff(unemp) ~ lag(unemp) + lag(infl)", MACRO)
    assert fit.p["lag(unemp)"] == students_p(fit, "lag(unemp)")
    assert fit.f_p == pytest.approx(pyreg.FisherF(2, fit.df_residual).sf(fit.f))
    assert sum("unit root" in note for note in fit.notes()) == 1


@reference.needs_reference
def test_a_clustered_panel_has_the_clustered_t_test():
    file = reference.FOLDER / "course" / "jtrain.csv"
    fit = ols("employ ~ lag(employ)", file, entity="fcode", time="year", cluster="fcode")
    test = fit.test("lag(employ) = 1")
    assert test.statistic == pytest.approx((fit.coef["lag(employ)"] - 1) / fit.se["lag(employ)"])
    assert test.df == fit.covariance.cluster_count - 1


# The order of the rows.


@pytest.mark.parametrize(
    "call",
    [
        lambda data, **order: ols("invest ~ lag(value)", data, **order),
        lambda data, **order: ols("invest ~ trend()", data, **order),
        lambda data, **order: ols("invest ~ value", data, cov="HAC", **order),
        lambda data, **order: ols("invest ~ value", data, where="diff(value) > 0", **order),
        lambda data, **order: pyreg.iv("invest ~ [value ~ lag(value)]", data, **order),
        lambda data, **order: pyreg.poisson("year ~ lag(value)", data, **order),
        lambda data, **order: pyreg.nls("invest ~ b*lag(value)", data, {"b": 1}, **order),
        lambda data, **order: pyreg.prais_winsten("value ~ firm", data, **order),
        lambda data, **order: pyreg.derive(data, d="diff(value)", **order),
        lambda data, **order: pyreg.describe(data, "diff(value)", **order),
        lambda data, **order: pyreg.correlations(data, ["value", "lag(value)"], **order),
    ],
)
def test_what_follows_an_order_needs_it_stated(call):
    for unstated in ({}, {"entity": "firm"}):
        with pytest.raises(PyregError, match="consecutive=True"):
            call(GRUNFELD, **unstated)
    by_time, by_row = call(GRUNFELD, **PANEL), call(GRUNFELD, entity="firm", consecutive=True)
    assert getattr(by_time, "coef", str(by_time)) == getattr(by_row, "coef", str(by_row))


@pytest.mark.parametrize("firms", [3, 4, 8])
def test_lags_do_not_cross_firms_that_are_sorted_by_year(firms):
    data = taken(GRUNFELD, sorted(range(20 * firms), key=GRUNFELD["year"].__getitem__))
    with pytest.raises(PyregError, match="time="):
        ols("invest ~ lag(value) + firm", data)
    assert ols("invest ~ lag(value) + firm", data, **PANEL).n == 19 * firms


def test_dates_must_rise_to_stand_for_an_order():
    data = {"d": [f"2024-0{month}" for month in range(5, 0, -1)], "y": [9, 7, 4, 3, 1]}
    for call in (lambda: ols("y ~ lag(y)", data), lambda: pyreg.dickey_fuller("y", data)):
        with pytest.raises(PyregError, match="time="):
            call()
    rising = ols("y ~ lag(y)", taken(data, range(4, -1, -1)))
    assert rising.coef == ols("y ~ lag(y)", data, time="d").coef
    assert rising.coef["lag(y)"] == pytest.approx(1.0533, abs=5e-5)
    with pytest.raises(PyregError, match="time="):
        rising.predict(data)


def test_a_table_of_only_the_models_numbers_needs_no_option():
    data = {"y": [1, 3, 4, 7, 9, 8], "g": [1, 1, 1, 2, 2, 2]}
    assert ols("y ~ lag(y) + g", data).n == 5
    assert pyreg.derive(data, a="diff(y)", b="lag(g)")["a"] == [None, 2, 1, 3, 2, -1]
    for formula, options in [
        ("y ~ lag(y)", {}),
        ("y ~ lag(y) + C(g)", {}),
        ("y ~ lag(y)", {"cluster": "g"}),
    ]:
        with pytest.raises(PyregError, match="time="):
            ols(formula, data, **options)


@pytest.mark.parametrize(
    "years",
    [range(2006, 2000, -1), [2001, 2002, 2003] * 2, [2001, 2002, 2003, 2010, 2011, 2012]],
    ids=["falling", "two firms", "a gap"],
)
def test_years_among_the_models_numbers_must_rise_by_one(years):
    y = [1, 3, 4, 7, 9, 8]
    assert ols("y ~ lag(y) + year", {"y": y, "year": range(2001, 2007)}).n == 5
    with pytest.raises(PyregError, match="time="):
        ols("y ~ lag(y) + year", {"y": y, "year": list(years)})


def test_other_numbers_near_2000_are_no_years():
    sqft, price = [1700, 1710, 1720, 1730, 1740, 1750], [1801, 1903, 1854, 1977, 1909, 1998]
    assert ols("price ~ lag(price)", {"price": price}).n == 5
    with pytest.raises(PyregError, match="time="):
        ols("price ~ lag(price)", {"price": price, "sqft": sqft})


def test_a_fit_has_an_order_if_it_is_stated_or_followed():
    assert not ols("infl ~ unemp", MACRO).design.has_order
    for fit in (ols("infl ~ lag(unemp)", MACRO), ols("infl ~ unemp", MACRO, cov="HAC")):
        assert fit.design.has_order and "date" in str(fit)


@pytest.mark.parametrize("step", ["1981.", "81."])
def test_a_slip_among_tenths_is_refused(step):
    times = [f"{step}{tenth}" for tenth in range(1, 10)]
    data = {"t": times, "y": [row * row % 7 for row in range(9)]}
    assert ols("y ~ lag(y)", data, time="t").n == 8
    times[8] = step.replace("1.", "2.5")
    with pytest.raises(PyregError, match=times[8]):
        ols("y ~ lag(y)", data, time="t")


def test_working_days_lose_mondays_aloud_unless_they_are_consecutive(tmp_path, capsys):
    days = [day for day in range(1, 27) if day % 7 not in (6, 0)]
    data = {"d": [f"2024-01-{day:02}" for day in days], "y": [day * day % 11 for day in days]}
    fit = ols("y ~ lag(y)", data, time="d")
    assert fit.n == 16 and any("3 rows" in note and "consecutive" in note for note in fit.notes())
    backwards = taken(data, range(19, -1, -1))
    kept = ols("y ~ lag(y)", backwards, time="d", consecutive=True)
    assert kept.n == 19 and kept.coef == ols("y ~ lag(y)", {"y": data["y"]}).coef
    path = tmp_path / "days.csv"
    path.write_text("d,y\n" + "".join(f"{d},{y}\n" for d, y in zip(*backwards.values())))
    assert main(["fit", str(path), "y ~ lag(y)"]) == 2
    assert "--consecutive " in capsys.readouterr().err
    for words in (["y ~ lag(y)", "--consecutive"], ["y ~ lag(y) --consecutive"]):
        main(["fit", str(path), *words, "--time", "d", "--format", "json"])
        assert json.loads(capsys.readouterr().out)["coef"] == dict(kept.coef)


def test_lags_from_rows_left_out_are_said_and_a_long_difference_is_written():
    ends = "year == 1935 or year == 1954"
    short = ols("diff(invest) ~ diff(value)", GRUNFELD, where=ends, **PANEL)
    assert any("where=" in note for note in short.notes())
    two_years = taken(GRUNFELD, [row for row in range(220) if row % 20 in (0, 19)])
    long = ols("diff(invest, 19) ~ diff(value, 19)", GRUNFELD, where=ends, **PANEL)
    expected = ols("diff(invest) ~ diff(value)", two_years, **PANEL)
    assert list(long.coef.values()) == list(expected.coef.values())
    assert not any("where=" in note for note in long.notes())


@pytest.mark.parametrize("slip", ["1983.5", "1983.0", "1983.22"])
def test_a_slip_among_quarters_is_named(slip):
    times = [f"{year}.{quarter}" for year in range(1981, 1985) for quarter in range(1, 5)]
    data = {"t": times, "y": [row * row % 7 for row in range(16)]}
    assert ols("y ~ lag(y)", data, time="t").n == 15
    times[11] = slip
    with pytest.raises(PyregError, match=re.escape(slip)):
        ols("y ~ lag(y)", data, time="t")


# Every estimator.


def panel(seed):
    chance, rows = random.Random(seed), []
    for firm in "abcdef":
        effect = chance.gauss(0, 1)
        for year in range(2001, 2013):
            z, u, keep = chance.gauss(0, 1), chance.gauss(0, 1), int(chance.random() < 0.85)
            x, g = round(z + chance.gauss(0, 1), 2), chance.choice("pq")
            y, b = round(effect + x / 2 + u, 2), int(x / 3 + u > 0)
            rows.append((firm, year, round(z, 2), x, y, b, int(abs(y) * 2), g, keep, year % 3 + 1))
    names = ("firm", "year", "z", "x", "y", "b", "count", "g", "keep", "w")
    return dict(zip(names, map(list, zip(*rows))))


WITHOUT_LAGS = [
    ("ols", "y ~ x + g", {}),
    ("ols", "y ~ x*g", {"weights": "w", "cov": "HC3"}),
    ("ols", "y ~ x", {"absorb": ["firm", "year"], "cluster": "firm"}),
    ("ols", "y ~ x", {"cov": "HAC", **PANEL}),
    ("iv", "y ~ g + [x ~ z]", {"cov": "HC1"}),
    ("random_effects", "y ~ x + g", {"entity": "firm"}),
    ("prais_winsten", "y ~ x", PANEL),
    ("prais_winsten", "y ~ x", {"consecutive": True, **PANEL}),
    ("logit", "b ~ x", {}),
    ("probit", "b ~ x", {"cluster": "firm"}),
    ("poisson", "count ~ x", {"absorb": "firm"}),
    ("nls", "y ~ a + exp(c*x)", {"start": {"a": -1, "c": 0.3}}),
]
WITH_LAGS = [
    ("ols", "diff(y, 2) ~ lag(y) + trend()", {"cov": "HAC", **PANEL}),
    ("ols", "y ~ lag(x)", {"cov": "HAC", "consecutive": True, **PANEL}),
    ("iv", "y ~ lag(y) + [x ~ z + lag(z)]", PANEL),
    ("random_effects", "y ~ lag(x)", PANEL),
    ("prais_winsten", "y ~ lag(x)", {"consecutive": True, **PANEL}),
    ("logit", "b ~ lag(b)", PANEL),
    ("probit", "b ~ lag(x)", PANEL),
    ("poisson", "count ~ lag(x)", PANEL),
    ("nls", "y ~ a + c*lag(x)", {"start": {"a": 0, "c": 0}, **PANEL}),
]
SEEDS = st.integers(0, 10**6)
FEW = settings(max_examples=5, deadline=None, derandomize=True, phases=[Phase.generate])


def fitted(case, data, **more):
    estimator, formula, options = case
    return getattr(pyreg, estimator)(formula, data, **options, **more)


def numbers(fit):
    """Every number that a fit reports, by its place in `to_dict`."""

    def within(value, place):
        if isinstance(value, int | float):
            yield place, value
        elif isinstance(value, dict | tuple):
            for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
                yield from within(inner, (*place, key))

    return dict(within(fit.to_dict(), ()))


@pytest.mark.parametrize("case", WITHOUT_LAGS + WITH_LAGS, ids=str)
@FEW
@given(SEEDS, st.permutations(range(72)))
def test_shuffling_the_rows_changes_no_number(case, seed, rows):
    data = panel(seed)
    # A likelihood is climbed in floats, whose sums depend on their order in the last digits.
    error = 1e-12 if case[0] in ("logit", "probit", "poisson") else 0
    expected = pytest.approx(numbers(fitted(case, data)), rel=error, abs=0, nan_ok=True)
    assert numbers(fitted(case, taken(data, rows))) == expected


@pytest.mark.parametrize("case", WITHOUT_LAGS, ids=str)
@FEW
@given(SEEDS)
def test_leaving_rows_out_is_deleting_them(case, seed):
    data = panel(seed)
    rest = taken(data, [row for row, keep in enumerate(data["keep"]) if keep])
    expected = pytest.approx(numbers(fitted(case, rest)), rel=0, abs=0, nan_ok=True)
    assert numbers(fitted(case, data, where="keep == 1")) == expected


@pytest.mark.parametrize("order", [{}, {"consecutive": True}, {"time": "date"}], ids=str)
def test_prais_winsten_deletes_the_rows_left_out(order):
    rest = taken(MACRO, [row for row, year in enumerate(MACRO["year"]) if year != 1980])
    fit = pyreg.prais_winsten("infl ~ unemp", MACRO, where="year != 1980", **order)
    assert numbers(fit) == numbers(pyreg.prais_winsten("infl ~ unemp", rest, **order))


def test_rows_left_out_have_no_say_in_the_times():
    one = ols("invest ~ value", GRUNFELD, where="firm == 'General Motors'", time="year", cov="HAC")
    assert one.se == ols("invest ~ value", taken(GRUNFELD, range(20)), time="year", cov="HAC").se


@pytest.mark.parametrize(
    "case",
    [*WITHOUT_LAGS, *WITH_LAGS, ("ols", "diff(y) ~ lag(y) + x", {"consecutive": True})],
    ids=str,
)
@FEW
@given(SEEDS)
def test_the_table_tests_intervals_stars_and_words_agree(case, seed):
    fit = fitted(case, panel(seed))
    table = pyreg.compare(fit).to_text().splitlines()
    words = "" if case[0] == "nls" else " ".join(str(pyreg.interpret(fit)).split())
    unsure = "".join(re.findall(r"from zero: .*?\.(?= |$)", words))
    for term, p in fit.p.items():
        low, high = fit.conf_int()[term]
        assert (p < 0.05) == (not low <= 0 <= high)
        [line] = [line for line in table if line.startswith(f"{term}  ")]
        assert line.count("*") == sum(p < level for level in (0.1, 0.05, 0.01))
        if words and term != "Intercept":
            assert (p >= 0.05) == (term in re.split(r": |, (?!\d)| and |\.$", unsure))
        if (term, fit.response, fit.design.entity) == ("lag(y)", "diff(y)", None):
            with pytest.raises(PyregError, match="unit root"):
                fit.test(f"`{term}` = 0")
        else:
            assert fit.test(f"`{term}` = 0").p == pytest.approx(p, rel=1e-12)


# Messages.


def test_a_response_of_labels_is_told_how_to_become_a_dummy():
    data = {"y": ["yes", "no", "yes", "yes"], "x": [1, 2, 3, 4]}
    with pytest.raises(PyregError, match='y == "yes"'):
        ols("y ~ x", data)
    assert ols('y == "yes" ~ x', data).coef["x"] == 0.1


@pytest.mark.parametrize(
    ("function", "meant"),
    [("median", None), ("round", None), ("tan", None), ("sqr", "sqrt"), ("lgo", "log")],
)
def test_only_a_slip_of_the_hand_gets_a_suggestion(function, meant):
    with pytest.raises(PyregError) as refusal:
        ols(f"invest ~ {function}(value)", GRUNFELD)
    assert re.findall(r'Did you mean "(\w+)"', str(refusal.value)) == [meant] * bool(meant)


def test_an_unknown_command_is_not_taken_for_another(capsys):
    assert main(["tobit"]) == 2
    assert "Did you mean" not in capsys.readouterr().err


def test_wrong_arguments_raise_pyregs_own_error():
    fit = ols("invest ~ value", GRUNFELD)
    for call in (
        lambda: fit.to_text("nope"),
        lambda: fit.to_markdown("nope"),
        lambda: pyreg.plot(fit).to_text("nope"),
        lambda: pyreg.Matrix(None),
        lambda: ols("invest ~ value", GRUNFELD, consecutive="no"),
    ):
        with pytest.raises(PyregError):
            call()
