"""Tables to hand in: several fits side by side, and a fit's intervals."""

import csv
import json
import pickle

import pytest

import pyreg
from pyreg import compare, ols
from pyreg.cli.main import main

DATA = {
    "y": [1, 3, 2, 5, 4, 7, 6, 9, 12],
    "x": [-3, -2, -1, 1, 2, 3, 4, 5, 9],
    "g": list("abcabcabc"),
}


def lines(result):
    return [" ".join(line.split()) for line in result.to_text().splitlines()]


def test_digits_labels_and_caption():
    fit = ols("y ~ x + I(x**2)", DATA)
    labels = {"x": "Size", "x^2": "Size, squared", "y": "Output"}
    printed = lines(compare(fit, digits=2, labels=labels, caption="Table 1", stars=False))
    assert printed[0] == "Table 1"
    assert f"Size {fit.coef['x']:.2f}" in printed and f"({fit.se['x']:.2f})" in printed
    assert f"Size, squared {fit.coef['x^2']:.2f}" in printed
    assert "Response Output" in printed and f"R² {fit.r2:.2f}" in printed


def test_few_digits_never_turn_an_estimate_into_zero():
    assert "I(1000*x) 0.0009***" in lines(compare(ols("y ~ I(1000*x)", DATA), digits=2))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"labels": {"xx": "Size"}}, 'Did you mean "x"'),
        ({"labels": ["Size"]}, "maps a term"),
        ({"digits": -1}, "whole number"),
        ({"digits": 2.5}, "whole number"),
        ({"caption": 1}, "takes text"),
        ({"names": ["a", "b"]}, "one name for each"),
    ],
)
def test_refusals(options, message):
    with pytest.raises(pyreg.PyregError, match=message):
        compare(ols("y ~ x", DATA), **options)


def test_dummies_with_different_bases_have_rows_of_their_own():
    every, fewer = ols("y ~ g", DATA), ols("y ~ g", DATA, where="g != 'a'")
    cell_means = ols("y ~ 0 + g", DATA)
    table = compare(every, fewer, cell_means, labels={"g[c]": "C"})
    assert table.coef["g[c] (base a)"] == [every.coef["g[c]"], None, None]
    assert table.coef["g[c] (base b)"] == [None, fewer.coef["g[c]"], None]
    assert table.coef["g[c] (base none)"] == [None, None, cell_means.coef["g[c]"]]
    assert "C (base a)" in str(table) and "C (base b)" in str(table)


def test_dummies_with_the_same_base_share_a_row():
    assert list(compare(ols("y ~ g", DATA), ols("y ~ x + g", DATA)).coef)[:2] == ["g[b]", "g[c]"]


def test_the_csv_is_a_rectangle_of_bare_numbers():
    short, long = ols("y ~ x", DATA), ols("y ~ x + g", DATA, cov="HC1")
    rows = list(csv.reader(compare(short, long, names=["=A1", "B"]).to_csv().splitlines()))
    found = {tuple(row[:2]): row[2:] for row in rows}
    assert {len(row) for row in rows} == {4} and rows[0][2] == "'=A1"
    assert list(map(float, found["x", "Std. error"])) == [short.se["x"], long.se["x"]]
    assert found["g[b]", "Estimate"] == ["", repr(long.coef["g[b]"])]
    assert found["Observations", ""] == ["9", "9"]


def test_each_model_of_the_command_has_its_own_rows_and_errors(capsys):
    formula, file = "invest ~ value", "example:grunfeld"
    own = ["--where year < 1945", "--where year >= 1945 --cov HC1", "| firm --cluster firm"]
    models = [f"{formula} {flags}" for flags in own]
    assert main(["compare", file, *models, "--where", "value > 99", "--format", "json"]) == 0
    fits = [
        ols(formula, file, where="value > 99, year < 1945"),
        ols(formula, file, where="value > 99, year >= 1945", cov="HC1"),
        ols(formula, file, where="value > 99", absorb="firm", cluster="firm"),
    ]
    assert json.loads(capsys.readouterr().out)["se"]["value"] == [fit.se["value"] for fit in fits]


def test_intervals_print_as_a_table_and_equal_a_dict():
    fit = ols("y ~ x", DATA)
    intervals = fit.conf_int(0.9)
    assert "90%" in intervals.to_text()
    assert intervals == dict(fit.inference.conf_int(0.9)) == pickle.loads(pickle.dumps(intervals))
    assert list(intervals) == ["Intercept", "x"]


def test_marginal_effects_stand_beside_fits():
    formula, anes = "vote ~ selfLR + C(educ)", pyreg.example("anes96")
    line, effects = pyreg.ols(formula, anes), pyreg.marginal_effects(pyreg.logit(formula, anes))
    table = pyreg.compare(line, effects)
    for term in ("selfLR", "C(educ)[3]"):
        assert table.coef[term] == [line.coef[term], effects[term].estimate]
        assert table.se[term] == [line.se[term], effects[term].se]
    assert table.coef["Intercept"][1] is None
    other = pyreg.marginal_effects(pyreg.logit("vote ~ C(educ, base=2)", anes))
    assert all(None in row for row in pyreg.compare(effects, other).coef.values())


def test_aic_and_bic_are_shown_just_where_rows_and_response_are_shared():
    macro = pyreg.example("macrodata")

    def fit(formula, data=macro, **options):
        return pyreg.ols(formula, data, consecutive=True, **options)

    one, two = fit("infl ~ lag(unemp)"), fit("infl ~ lag(unemp, 1) + unemp")
    table = pyreg.compare(one, two)
    assert (table.facts["AIC"], table.facts["BIC"]) == ([one.aic, two.aic], [one.bic, two.bic])
    assert list(table.coef) == ["lag(unemp)", "unemp", "Intercept"]
    other_table = {"infl": list(macro["cpi"]), "unemp": macro["unemp"]}
    unlike = fit("infl ~ lag(unemp, 2)"), fit("cpi ~ lag(unemp)"), fit(one.formula, other_table)
    assert not any("AIC" in pyreg.compare(one, other).facts for other in unlike)
