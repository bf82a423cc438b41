"""augment puts each residual in its own row, so that one fit can feed the next."""

import math
import pickle

import pytest

import pyreg
from pyreg.cli.main import main

DATA = {
    "y": [3.5, 1, 4, 1, 5, 9.25, 2, 6, 5, 3],
    "x": [2, 7, None, 8, 2, 8, 1, 8, 3, 4],
    "w": [1, 2, 1, 3, 0, 1, 2, 1, 1, 2],
    "g": list("ababababab"),
    "unused": list("pqrstuvwxy"),
}


def present(column):
    return tuple(value for value in column if value is not None)


@pytest.mark.parametrize(
    "fit",
    [
        lambda: pyreg.ols("y ~ lag(x)", DATA, consecutive=True, where="w < 3"),
        lambda: pyreg.ols("y ~ x", DATA, weights="w", cov="HC1"),
        lambda: pyreg.ols("y ~ x", iter([dict(zip(DATA, row)) for row in zip(*DATA.values())])),
        lambda: pyreg.ols("diff(y) ~ x", DATA, absorb="g", entity="g", consecutive=True),
        lambda: pyreg.nls("y ~ a * x^b", DATA, {"a": 1, "b": 1}, weights="w"),
        lambda: pyreg.iv("y ~ [x ~ w + g]", DATA),
        lambda: pyreg.logit("y > 3 ~ x", DATA),
        lambda: pyreg.poisson("w ~ x", DATA, where="y > 1"),
        lambda: pyreg.random_effects("y ~ x", DATA, entity="w"),
        lambda: pyreg.prais_winsten("y ~ lag(w)", DATA, consecutive=True),
    ],
)
def test_each_value_stands_in_its_own_row(fit):
    fit = fit()
    table = pyreg.augment(fit)
    assert list(table) == [*DATA, "fitted", "residual"]
    assert {name: table[name] for name in DATA} == DATA
    for column, values in (table["fitted"], fit.fitted), (table["residual"], fit.residuals):
        assert tuple(row for row, value in enumerate(column) if value is None) == fit.dropped
        assert present(column) == values


def test_a_test_for_ar1_errors_and_feasible_gls_can_be_typed():
    fit = pyreg.ols("infl ~ diff(unemp)", "example:macrodata")
    table, e = pyreg.augment(fit), fit.residuals
    rho = pyreg.ols("residual ~ lag(residual)", table).coef
    by_hand = pyreg.ols("e ~ before", {"e": e[1:], "before": e[:-1]}).coef
    assert list(rho.values()) == list(by_hand.values())
    log_variance = pyreg.ols("log(residual^2) ~ unemp", table)
    table = pyreg.augment(log_variance, fitted="g", residual="v")
    gls = pyreg.ols("infl ~ diff(unemp)", table, weights="1/exp(g)")
    weights = [None, *(1 / math.exp(g) for g in log_variance.fitted)]
    assert gls.coef == pyreg.ols(gls.formula, {**table, "w": weights}, weights="w").coef


@pytest.mark.parametrize("shift", ["0", "1e9"])
def test_the_rounding_of_the_new_columns_does_not_pass_for_information(shift):
    table = pyreg.augment(pyreg.ols(f"y + {shift} ~ x", DATA))
    for formula in ("w ~ x + fitted", "w ~ x + y + residual"):
        with pytest.raises(pyreg.CollinearityError):
            pyreg.ols(formula, table)


def test_no_column_is_overwritten():
    fit = pyreg.ols("y ~ x", DATA | {"residual": DATA["w"]})
    with pytest.raises(pyreg.DataError, match='residual="residual2"'):
        pyreg.augment(fit)
    assert pyreg.augment(fit, residual="e")["residual"] == DATA["w"]
    with pytest.raises(pyreg.DataError, match='already have a column "e"'):
        pyreg.augment(fit, fitted="e", residual="e")


def test_data_that_changed_after_the_fit_are_not_paired_with_its_residuals():
    data = {name: list(column) for name, column in DATA.items()}
    fit = pyreg.ols("y ~ x", data)
    for column in data.values():
        column.reverse()
    with pytest.raises(pyreg.DataError, match="changed since the fit"):
        pyreg.augment(fit)


def test_a_frame_that_was_changed_after_the_fit_is_given_as_it_was():
    frame = pytest.importorskip("pandas").DataFrame(DATA)
    fit = pyreg.ols("y ~ x", frame)
    frame["y"] = sorted(DATA["y"])
    del frame["w"]
    assert pyreg.augment(fit) == pyreg.augment(pyreg.ols("y ~ x", DATA))


@pytest.mark.parametrize("form", ["rows", "generators", "pandas"])
def test_a_pickled_fit_keeps_its_whole_table(form):
    if form == "rows":
        data = [dict(zip(DATA, row)) for row in zip(*DATA.values())]
    elif form == "generators":
        data = {name: (value for value in column) for name, column in DATA.items()}
    else:
        data = pytest.importorskip("pandas").DataFrame(DATA)
    fit = pyreg.ols("y ~ x", data)
    expected = pyreg.augment(pyreg.ols("y ~ x", DATA))
    assert pyreg.augment(pickle.loads(pickle.dumps(fit))) == expected == pyreg.augment(fit)


def test_what_has_no_rows_is_refused():
    with pytest.raises(pyreg.PyregError, match="needs the rows"):
        pyreg.augment(pyreg.Accumulator("y ~ x").add(DATA).fit())
    with pytest.raises(pyreg.PyregError, match="takes a fit"):
        pyreg.augment(DATA)


def test_the_command_writes_the_same_bits(tmp_path):
    path, formula = tmp_path / "rows.csv", "log(invest) ~ lag(value)"
    flags = ["--entity", "firm", "--time", "year", "--residual", "e", "-o", str(path)]
    assert main(["augment", "example:grunfeld", formula, *flags]) == 0
    fit = pyreg.ols(formula, "example:grunfeld", entity="firm", time="year")
    assert pyreg.read_csv(path) == pyreg.augment(fit, residual="e")
