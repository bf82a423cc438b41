"""Three ways to remove what is constant within a unit.

**Statement.** Suppose that the regressors and a dummy for each unit together have full rank.

1. Regressing deviations from unit means on one another (`absorb=`) gives the slopes and the
   residuals of the regression with the dummies. It gives the standard errors too, if each unit
   costs a degree of freedom. The panel need not be balanced. With weights, use weighted means.
2. The same holds for unit and period effects together, if the period dummies are among the
   regressors whose unit means are removed.
3. With two periods, unit effects give the slopes and standard errors of first differences
   without an intercept. An intercept in the differences stands for period effects.
4. If the errors are uncorrelated and of one variance, the slope of one change in the error on the
   change before it is −1/2, whatever the effects are. Wooldridge tests that.

**Derivation.** Partial out the unit dummies. No two of them share a row, so their normal
equations come apart, one to a unit, and each coefficient is that unit's mean. The residual
of any variable on the dummies is therefore its deviation from its unit's mean, and 1 is the
Frisch–Waugh–Lovell theorem. The sums of those deviations need only the units' totals:

    Σx̃ỹ = Σxy − Σ (total of x)(total of y) / (number of rows),   the last sum over units.

Nothing was assumed about the regressors, so some of them may be period dummies. That is 2.

With two periods, a unit's two deviations are −Δx/2 and Δx/2. Their products add to ΔxΔy/2, so
every sum in the normal equations is half of that for the differences, and the half cancels from b
and from σ̂²(X'X)⁻¹. G units leave 2G − G − k degrees of freedom one way, and G − k the other.

For 4, the effect cancels from both changes, and E(uₜ − uₜ₋₁)(uₜ₋₁ − uₜ₋₂) = −σ², against a variance
of 2σ².

**With three periods** the two estimators differ. **In an unbalanced panel** the shortcut for
two-way effects, x − unit mean − period mean + overall mean, is wrong.
"""

from fractions import Fraction

import pytest

import pyreg
from pyreg.descriptive import mean
from pyreg.inference import nested_f_statistic
from pyreg.least_squares import least_squares
from pyreg.matrix import Matrix
from pyreg.methods.panels import fixed_effects, group_means, within, within_sums, wooldridge_test
from pyreg.moments import Sums, sums_of_products
from pyreg.numeric.groups import Groups
from pyreg.testing.strategies import Panel, dummies, panels, perhaps_weighted

from .expectations import error, independent
from .kinds import (
    close_to,
    counterexample,
    example,
    expectation,
    for_1_2_and_3_regressors,
    rounded,
    sampled,
    symbolic,
)
from .routes import Regression, are_roundings, minus, ols, plus, table
from .symbols import Y, design, sums, unknowns, variable


def absorbing(panel, effects, weights=None):
    labels = {"entity": panel.entity, "period": panel.period}
    return ols(panel.y, panel.xs, columns=labels, absorb=effects, weights=weights)


def in_differences(panel, intercept=False):
    terms = " + ".join([str(int(intercept)), *(f"diff({name})" for name in table(panel.xs))])
    data = table(panel.xs, y=panel.y, entity=panel.entity, period=panel.period)
    return pyreg.ols(f"diff(y) ~ {terms}", data, entity="entity", time="period")


def slopes(fit):
    return tuple(b for name, b in fit.exact.coef.items() if name != "Intercept")


@symbolic
@for_1_2_and_3_regressors
def test_sums_within_two_entities_of_any_sizes_give_the_fit_with_dummies(k):
    n, XtX, Xty, yty = sums(Y, design(k)[1:])
    sizes, y_totals = unknowns("rows of entity ", 2), unknowns("Σy in entity ", 2)
    x_totals = Matrix(unknowns(f"Σx{j} in entity ", 2) for j in range(k))
    DtD = Matrix([[sizes[0], 0], [0, sizes[1]]])
    bordered = Matrix([*DtD.beside(x_totals.T), *x_totals.beside(XtX)])
    with_dummies = least_squares(Sums(n, bordered, [*y_totals, *Xty], yty))

    one_over_size = [1 / size for size in sizes]
    totals = x_totals.rows, y_totals
    deviations = least_squares(within_sums(Sums(n, XtX, Xty, yty), *totals, one_over_size))
    assert deviations.b == with_dummies.b[2:]
    assert deviations.residual_ss == with_dummies.residual_ss
    assert deviations.df_residual == with_dummies.df_residual
    left_over = minus(y_totals, x_totals.T @ deviations.b)
    assert group_means(left_over, one_over_size) == with_dummies.b[:2]


@symbolic
def test_the_sums_from_totals_are_those_of_the_deviations():
    """On five rows of indeterminates, in groups of two and three."""
    groups, (x, y) = Groups("ababb"), (unknowns(name, 5) for name in "xy")
    one_over_size, totals = [Fraction(1, 2), Fraction(1, 3)], [groups.totals(x), groups.totals(y)]
    dx, dy = (within(v, group_means(t, one_over_size), groups) for v, t in zip((x, y), totals))
    _, XtX, Xty, yty = within_sums(sums_of_products([x], y), totals[:1], totals[1], one_over_size)
    assert sums_of_products([dx], dy)[1:] == (XtX, tuple(Xty), yty)
    assert groups.totals(dx) == [0, 0]


@pytest.mark.parametrize("effects", [["entity"], ["entity", "period"]], ids=["one-way", "two-way"])
@sampled(perhaps_weighted(panels()))
def test_absorbing_effects_gives_the_fit_with_dummies(effects, drawn):
    panel, w = drawn
    columns = [column for name in effects for column in dummies(getattr(panel, name))]
    absorbed, k = absorbing(panel, effects, w), len(panel.xs)
    explicit = Regression(panel.y, [*columns, *panel.xs], weights=w)
    assert slopes(absorbed) == explicit.b[-k:]
    assert absorbed.exact.residuals == explicit.fit.exact.residuals
    assert (absorbed.exact.residual_ss, absorbed.df_residual) == (explicit.residual_ss, explicit.df)
    assert are_roundings(absorbed.coef.values(), explicit.b[-k:])
    assert are_roundings(absorbed.se.values(), [*explicit.fit.se.values()][-k:])

    # The "within" total is what the dummies alone leave, and the effects' F test drops them.
    within_ss = ols(panel.y, columns, weights=w).exact.residual_ss
    assert absorbed.exact.total_ss == within_ss
    assert are_roundings([absorbed.total_ss], [within_ss])
    pooled_ss = ols(panel.y, panel.xs, weights=w).exact.residual_ss
    F = nested_f_statistic(pooled_ss, explicit.residual_ss, len(columns), explicit.df)
    assert are_roundings([absorbed.effects.test().statistic], [F])


@symbolic
@for_1_2_and_3_regressors
def test_with_two_periods_deviations_give_the_fit_of_differences(k):
    """A column here runs over the entities. Its later value is its earlier one plus a change."""
    names = ["y", *(f"x{j}" for j in range(k))]
    before = [variable(name) for name in names]
    after = [x + variable(f"Δ{name}") for x, name in zip(before, names)]

    def of(columns):
        return sums(columns[0], columns[1:])

    means = [Fraction(1, 2) * (x + later) for x, later in zip(before, after)]
    first, second = (of([x - m for x, m in zip(period, means)]) for period in (before, after))
    stacked = first.XtX + second.XtX, plus(first.Xty, second.Xty), first.yty + second.yty
    deviations = least_squares(Sums(first.n, *stacked))
    differences = least_squares(of([later - x for x, later in zip(before, after)]))
    assert deviations.b == differences.b
    assert 2 * deviations.residual_ss == differences.residual_ss
    assert deviations.XtX_inverse == 2 * differences.XtX_inverse


@symbolic
def test_the_within_sums_of_any_two_periods_are_half_those_of_the_differences():
    """On three entities, whose first periods are the first three rows."""
    groups, x, y = Groups("abcabc"), unknowns("x", 6), unknowns("y", 6)
    halves = [Fraction(1, 2)] * 3
    inside = within_sums(sums_of_products([x], y), [groups.totals(x)], groups.totals(y), halves)
    n, XtX, [Xty], yty = sums_of_products([minus(x[3:], x[:3])], minus(y[3:], y[:3]))
    assert inside == (n, XtX * Fraction(1, 2), [Xty / 2], yty / 2)


@sampled(panels(periods=[2], balanced=True))
def test_with_two_periods_entity_effects_are_first_differences(panel):
    absorbed, differences = absorbing(panel, "entity"), in_differences(panel)
    assert slopes(absorbed) == slopes(differences)
    assert absorbed.df_residual == differences.df_residual
    assert are_roundings(absorbed.se.values(), differences.se.values())
    two_way = absorbing(panel, ["entity", "period"])
    assert slopes(two_way) == slopes(in_differences(panel, intercept=True))


@sampled(panels())
def test_the_chapter_gives_the_fit_with_dummies(panel):
    fit = fixed_effects([[1] * len(panel.y), *panel.xs], panel.y, panel.entity)
    explicit = Regression(panel.y, [*dummies(panel.entity), *panel.xs])
    assert tuple(fit.b) == explicit.b[-len(panel.xs) :]
    assert (fit.residual_ss, fit.df_residual) == (explicit.residual_ss, explicit.df)


@expectation
def test_one_change_in_the_error_has_the_slope_minus_a_half_on_the_last():
    errors = independent([error()] * 3)
    product = errors.map(lambda u: (u[2] - u[1]) * (u[1] - u[0])).mean
    assert product / errors.map(lambda u: (u[1] - u[0]) ** 2).mean == Fraction(-1, 2)


@example
@rounded
def test_wooldridges_test_is_the_clustered_test_of_that_slope():
    y, x = [1, 5, 4, 0, 2, 2, 9, 3, 8, 6, 7], [0, 1, 3, 2, 1, 2, 6, 4, 4, 7, 1]
    units = list("aaaabbbcccc")
    pairs = [(row, row - 1) for row in range(1, 11) if units[row] == units[row - 1]]
    dy, dx = ([v[row] - v[before] for row, before in pairs] for v in (y, x))
    e = Regression(dy, [dx], intercept=False).residuals
    data = {"e": e, "unit": [units[row] for row, _ in pairs], "t": [row for row, _ in pairs]}
    second = pyreg.ols("e ~ 0 + lag(e)", data, entity="unit", time="t", cluster="unit")
    outcome = wooldridge_test([x], y, units, pairs).outcome
    assert outcome.p == close_to(second.test("lag(e) = -0.5").p)


THREE_PERIODS = Panel(
    y=[1, 5, 4, 2, 2, 9, 3, 8, 6],
    xs=[[0, 1, 3, 1, 2, 6, 4, 4, 7]],
    entity=[0, 0, 0, 1, 1, 1, 2, 2, 2],
    period=[0, 1, 2, 0, 1, 2, 0, 1, 2],
)


@counterexample
def test_with_three_periods_they_differ():
    assert slopes(absorbing(THREE_PERIODS, "entity")) != slopes(in_differences(THREE_PERIODS))


@counterexample
@pytest.mark.parametrize(("rows", "is_balanced"), [(9, True), (8, False)])
def test_subtracting_both_means_at_once_needs_a_balanced_panel(rows, is_balanced):
    y, [x], entity, period = THREE_PERIODS
    panel = Panel(y[:rows], [x[:rows]], entity[:rows], period[:rows])

    def shortcut(column):
        deviations = Regression(column, dummies(panel.entity)).residuals
        period_means = Regression(column, dummies(panel.period)).fitted
        return [value + mean(column) for value in minus(deviations, period_means)]

    b = Regression(shortcut(panel.y), [shortcut(panel.xs[0])], intercept=False).b
    assert (b == slopes(absorbing(panel, ["entity", "period"]))) == is_balanced
