"""How can an assumption about the errors be tested, when no one sees the errors?

The residuals stand in for them. If the assumption holds, the residuals have no pattern, so a
second, auxiliary regression that looks for one will explain next to nothing. The tests differ only
in what that regression tries. The Lagrange multiplier (LM) test tries terms that the model left
out, Breusch and Pagan's and White's try to predict the size of the residuals, Chow's gives each
group its own coefficients, and Ramsey's RESET tries powers of the fitted values.

Theory: proofs/test_specification.py.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from itertools import chain, combinations_with_replacement
from typing import NamedTuple

from ..distributions import ChiSquared
from ..exact import Number, ratio
from ..inference import Outcome, f_outcome, nested_f_statistic
from ..numeric.column import Column, Values, Variables, columns_of
from ..numeric.groups import Labels, split_by_label
from .regression import Regress, added_terms_test, regress
from .sandwich import scores


class LMTest(NamedTuple):
    """An auxiliary regression on n rows, in which q regressors explained the share R².

    By chance alone, each useless regressor explains about 1/n of the variation. So if the
    assumption holds, the LM statistic nR² is about χ²(q).
    """

    n: int
    r2: Number
    q: int

    @property
    def outcome(self) -> Outcome:
        return Outcome(float(self.n * self.r2), ChiSquared(self.q))


def lm_test(X: Variables, added: Variables, y: Values, regress: Regress = regress) -> LMTest:
    """Can further regressors explain what X leaves of y? Regress the residuals on X and on them.

    X alone explains nothing of its own residuals. It must be there all the same, so that the added
    regressors count only for what is new in them.

    >>> print(*lm_test([[1, 1, 1, 1]], added=[[0, 0, 1, 1]], y=[0, 2, 2, 4]))
    4 1/2 1
    """
    model = regress(X, y)
    auxiliary = regress([*columns_of(X), *columns_of(added)], model.residuals)
    r2 = 1 - ratio(auxiliary.residual_ss, model.residual_ss)
    n = model.df_residual + len(model.b)  # the rows, less one for each absorbed effect
    return LMTest(n, r2, q=model.df_residual - auxiliary.df_residual)


def white_distance(scores: Sequence[Column], regress: Regress = regress) -> Number:
    """s'Ω⁻¹s: how far the scores' totals s are from zero, if White's filling Ω is their variance.

    Regress a column of ones on the scores. Then X'y is s and X'X is Ω, so the distance is the sum
    of squares that they explain.

    >>> print(white_distance([Column([1, 2, 3])]))  # 6² / (1 + 4 + 9)
    18/7
    """
    n = len(scores[0])
    return n - regress(scores, [1] * n).residual_ss


def robust_lm_test(
    X: Variables,
    added: Variables,
    y: Values,
    distance: Callable[[Sequence[Column]], Number] = white_distance,
    regress: Regress = regress,
) -> Outcome:
    """The LM test for errors of unequal variances. With another filling they may be correlated.

    The auxiliary regression finds something only if the totals Σre are far from zero, where r is
    the part of each added regressor that X does not explain. nR² measures them against σ̂²Σrr'.
    Measure them against a sandwich's filling instead, and the result is χ² for such errors too.

    A robust F test of the new coefficients would do the same in a huge sample. But it fills the
    sandwich with the larger model's residuals, which are smallest just where r is large, so in a
    small sample it rejects a true model far too often.

    >>> robust_lm_test([[1, 1, 1, 1]], added=[[0, 0, 1, 1]], y=[0, 2, 2, 4]).statistic
    2.0
    """
    model = regress(X, y)
    new = regress([*columns_of(X), *columns_of(added)], y).X[len(model.X) :]
    unexplained = [regress(X, z).residuals for z in new]
    statistic = distance(scores(unexplained, model.residuals))
    return Outcome(float(statistic), ChiSquared(len(new)))


def f_from_lm(statistic: Number, count: int, q: int) -> Outcome:
    """The same evidence as an F(q, count − q), which suits a small count of rows or clusters.

    The distance is explained out of a column of ones, so it can never exceed their count. A χ² can,
    and with a dozen clusters it would hardly ever reject. So take the F of that same regression.

    >>> f_from_lm(statistic=6, count=12, q=2).statistic
    5.0
    """
    f = nested_f_statistic(restricted_ss=count, residual_ss=count - statistic, q=q, df=count - q)
    return f_outcome(f, q, count - q)


def variance_test(e: Column, Z: Variables, regress: Regress = regress) -> LMTest:
    """Do the errors have one variance? Regress the squared residuals on a constant and on Z.

    An error's variance is the mean of its square. If that is the same in every row, nothing can
    predict e². Taking nR² is Koenker's form of the test, which does not need normal errors.
    """
    n = len(e)
    auxiliary = regress([[1] * n, *columns_of(Z)], e * e)
    return LMTest(n, auxiliary.r2, q=len(auxiliary.b) - 1)


def breusch_pagan(X: Variables, y: Values, regress: Regress = regress) -> LMTest:
    """Breusch and Pagan take the regressors themselves for Z.

    Here the residuals are ±1 where x is 0, and ±3 where it is 1, so x explains all of e².

    >>> print(*breusch_pagan([[1, 1, 1, 1], [0, 0, 1, 1]], y=[-1, 1, -3, 3]))
    4 1 1
    """
    return variance_test(regress(X, y).residuals, X, regress)


def white_regressors(X: Variables) -> Iterator[Column]:
    """The regressors, their squares and their products, less repeats such as a dummy's square.

    >>> list(white_regressors([[1, 1], [0, 1], [3, 5]]))
    [Column([0, 1]), Column([3, 5]), Column([0, 5]), Column([9, 25])]
    """
    slopes = [x for x in columns_of(X) if not x.is_ones()]
    products = (x * z for x, z in combinations_with_replacement(slopes, 2))
    seen = []
    for term in chain(slopes, products):
        if any(term.numerators) and term.numerators not in seen:
            seen.append(term.numerators)
            yield term


def white(X: Variables, y: Values, regress: Regress = regress) -> LMTest:
    """White adds the regressors' squares and products.

    The classical standard errors go wrong only if Σe²xx' differs from σ²Σxx'. So these are all the
    ways in which a variance can change and do harm. Below, the spread is wide at both ends, which
    a line in x cannot see.

    >>> X, y = [[1] * 6, [-1, -1, 0, 0, 1, 1]], [-3, 3, -1, 1, -3, 3]
    >>> print(breusch_pagan(X, y).r2, white(X, y).r2)
    0 1
    """
    return variance_test(regress(X, y).residuals, list(white_regressors(X)), regress)


def white_on_fitted(X: Variables, y: Values, regress: Regress = regress) -> LMTest:
    """ŷ and ŷ² are made of those same terms, and cost only two degrees of freedom."""
    model = regress(X, y)
    return variance_test(model.residuals, [model.fitted, model.fitted**2], regress)


def chow(X: Variables, y: Values, groups: Labels, regress: Regress = regress) -> Outcome:
    """Does one equation serve for every group? Add each regressor times each group's dummy.

    The first group needs none, as the coefficients of X are then its own. This is the same as
    fitting each group apart, and asking whether their sums of squares add up to much less.

    >>> chow([[1, 1, 1, 1]], y=[0, 2, 4, 6], groups="aabb").statistic  # (20 − 4) / (4/2)
    8.0
    """
    _, *others = sorted(set(groups), key=str)
    parts = [split_by_label(x, groups) for x in columns_of(X)]
    return added_terms_test(X, [part[group] for part in parts for group in others], y, regress)


def reset(
    X: Variables,
    y: Values,
    test: Callable[[Variables, Variables, Values, Regress], Outcome] = added_terms_test,
    regress: Regress = regress,
) -> Outcome:
    """Ramsey's test. If the mean of y is linear in X, no other function of X can help to explain y.

    The powers ŷ² and ŷ³ stand in for the squares and products of all the regressors, and cost only
    two degrees of freedom. If they help, the curve is wrong. That does not say which is right.

    These six points lie near a parabola. The line's residuals are positive at the ends and negative
    in the middle, and the powers of its fitted values take up nearly all of that.

    >>> X, y = [[1, 1, 1, 1, 1, 1], [0, 1, 2, 3, 4, 5]], [0, 1, 5, 9, 16, 25]
    >>> [round(e, 1) for e in regress(X, y).residuals.floats()]
    [3.1, -0.9, -1.8, -2.8, -0.8, 3.2]
    >>> outcome = reset(X, y)
    >>> round(outcome.statistic, 1), outcome.distribution, round(outcome.p, 3)
    (59.8, FisherF(2, 2), 0.016)
    """
    fitted = regress(X, y).fitted
    return test(X, [fitted**2, fitted**3], y, regress)
