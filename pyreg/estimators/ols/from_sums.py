"""`pyreg.from_sums`: least squares from the sums that an exercise gives in place of its data."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import combinations, combinations_with_replacement
from typing import Any, NamedTuple, NoReturn

from ...elimination import diagonal_pivot, eliminate
from ...errors import DataError, PyregError, listing, quote
from ...exact import rounded
from ...fitting.on_sums import SampleSums
from ...formula.constants import constant, require_low_degree
from ...formula.expression import Node, Parser
from ...matrix import Matrix
from ...moments import Sums
from ...numeric.products import ONE, RESPONSE, Products
from ...numeric.tolerances import EXACT
from ...output.document import Block, Heading, Paragraph, Table
from ...output.lesson import Lesson
from ...output.numbers import number
from .ols import OlsFit
from .reported import ReportedFit, model_without_data, typed_number
from .solution import Solution
from .worksheet import coefficients

Factors = tuple[str, ...]  # those of a product, sorted, so that all its spellings are one


class Variable(NamedTuple):
    name: str
    factors: Factors


def from_sums(
    formula: str, *, n: int, sums: Any = None, means: Any = None, centred: Any = None
) -> OlsFit:
    """The fit of any data that have these sums. Without Σy² it has only its coefficients.

    Each variable needs its total in `sums` or its mean in `means`, unless there is no intercept.
    Each square and product ("x^2", "x*y") is in `sums`, or in `centred` if taken about the means.

    >>> from_sums("y ~ x", n=3, sums={"x": 3, "y": 7, "x^2": 5, "x*y": 10, "y^2": 21}).coef["x"]
    1.5
    """
    model = model_without_data(formula, n)
    n, xs = model.sums.n, {x.key: x.term.factors for x in model.regressors if x.key != ONE}
    variables = list(map(_variable, [*xs.values(), [model.design.formula.response]]))
    sums, means, centred = _read("sums", sums), _read("means", means), _read("centred", centred)
    for factors, mean in means.items():
        if sums.setdefault(factors, n * mean) != n * mean:
            raise DataError("A variable's sum is not n times its mean. Give just one of the two.")
    lacking = [v.name for v in variables if v.factors not in sums]
    if lacking and (ONE in model.keys or centred):
        raise DataError(f"The sum of {quote(lacking[0])} is missing. Add it to sums= or means=.")
    # A line through the origin has no use for the means, so its sums may be taken about zero.
    totals = [Fraction(0) if lacking else sums[v.factors] for v in variables]
    S = _about_the_means(variables, n, totals, sums, centred)
    y = len(xs)
    known = variables if (y, y) in S else variables[:-1]
    _require_possible([v.name for v in known], S, n, totals)

    S.setdefault((y, y), Fraction(0))  # any value will do: the coefficients do not depend on it
    *rows, (*Xty, yty) = [
        [a, *(S[i, j] + a * b / n for j, b in enumerate(totals))] for i, a in enumerate(totals)
    ]
    XtX = Matrix([[n, *totals[:-1]], *(row[:-1] for row in rows)])
    rounding = dict.fromkeys([ONE, *xs, RESPONSE], EXACT)
    model.sums = SampleSums(Products([ONE, *xs], Sums(n, XtX, Xty, yty), rounding))
    fit = OlsFit(model)
    fit.has_sums = not lacking
    return fit if known is variables else CoefficientsOnly(fit, f"{variables[y].name}^2")


def _factors(part: Node) -> list[str]:
    part = part.bare()
    if part.op in ("*", ":"):
        return [factor for arg in part.args for factor in _factors(arg)]
    if part.op == "^" and (power := constant(part.args[1])) and power > 0 and power % 1 == 0:
        require_low_degree(part)
        return _factors(part.args[0]) * int(power)
    return [part.key]


def _variable(parts: Sequence[Node]) -> Variable:
    """Its name is in brackets if ^2 or *y could not follow it."""
    name = ":".join(part.typed for part in parts)
    factors = tuple(sorted(factor for part in parts for factor in _factors(part)))
    return Variable(name if re.fullmatch(r"[\w.]+(\([^()]*\))?", name) else f"({name})", factors)


def _read(option: str, given: Any) -> dict[Factors, Fraction]:
    if not isinstance(given, Mapping | None):
        raise DataError(f'{option}= maps names to numbers, such as {{"x": 12, "x*y": 30.5}}.')
    found: dict[Factors, Fraction] = {}
    for name, value in (given or {}).items():
        parser = Parser(str(name).replace("²", "^2"))
        factors, total = _variable([parser.expression()]).factors, typed_number(option, value)
        parser.expect("", "an operator such as *")
        if found.setdefault(factors, total) != total:
            raise DataError(f"{option}= has two values for {quote(name)}. Give it once.")
    return found


def _about_the_means(
    variables: Sequence[Variable],
    n: int,
    totals: Sequence[Fraction],
    sums: Mapping[Factors, Fraction],
    centred: dict[Factors, Fraction],
) -> dict[tuple[int, int], Fraction]:
    """Sab = Σab − ΣaΣb / n, by the places of a and b. Only Syy may be left out."""
    S, taken = {}, set()
    for (i, a), (j, b) in combinations_with_replacement(enumerate(variables), 2):
        product = tuple(sorted(a.factors + b.factors))
        name = quote(f"{a.name}^2" if i == j else f"{a.name}*{b.name}")
        values = {sums[product] - totals[i] * totals[j] / n} if product in sums else set()
        if product in centred:
            if product in taken:  # as x*x^3 and x^2*x^2, which differ about the means
                raise DataError(f"In centred=, {name} could be either of two products. Use sums=.")
            taken.add(product)
            values.add(centred[product])
        if len(values) > 1:
            raise DataError(f"sums= and centred= disagree on {name}. Give just one of the two.")
        if values:
            S[i, j] = S[j, i] = values.pop()
        elif i < len(variables) - 1:
            raise DataError(f"The sum of {name} is missing. Add it to sums= or centred=.")
    return S


def _require_possible(
    names: Sequence[str], S: Mapping[tuple[int, int], Fraction], n: int, totals: Sequence[Fraction]
) -> None:
    """No sum of squares is negative: about a mean, a line, or a fit on the earlier variables."""
    for i, a in enumerate(names):
        if S[i, i] < 0:
            least = totals[i] ** 2 / n
            _refuse(f"Σ{a}² ≥ (Σ{a})² / n", "{} < {}", S[i, i] + least, least)
    for (i, a), (j, b) in combinations(enumerate(names), 2):
        if S[i, i] * S[j, j] < S[i, j] ** 2:
            rule = f"S({a}, {a}) S({b}, {b}) ≥ S({a}, {b})² (r² ≤ 1)"
            _refuse(rule, "{} × {} < {}²", S[i, i], S[j, j], abs(S[i, j]))
    # Each pivot is the residual sum of squares of one variable on those before it.
    matrix = Matrix([S[i, j] for j in range(len(names))] for i in range(len(names)))
    for j, _, _, pivot in eliminate(matrix, choose_pivot=diagonal_pivot).steps:
        if pivot < 0:
            rule = f"total SS ≥ explained SS (R² ≤ 1) for {names[j]} on {listing(names[:j])}"
            _refuse(rule, "{} < {}", S[j, j], S[j, j] - pivot)


def _refuse(rule: str, breach: str, *values: Fraction | int) -> NoReturn:
    shown = breach.format(*(number(rounded(value), 10) for value in values))
    raise DataError(
        f"No data have these sums. They must obey {rule}, but {shown}. Look for a slip, too much "
        "rounding, or sums about the means that were given as plain ones."
    )


class CoefficientsOnly(ReportedFit):
    """The normal equations have no use for Σy², but all that concerns the residuals needs it."""

    estimator = "OLS"

    def __init__(self, stand_in: OlsFit, lacking: str) -> None:
        self._solution, self._lacking = Solution(stand_in), quote(lacking)
        super().__init__(stand_in.model, list(self._solution.b.values()))

    def refuse(self, needed: str) -> NoReturn:
        raise PyregError(f"This needs the sum of {self._lacking}. Add it to sums= or centred=.")

    def notes(self) -> Iterator[str]:
        yield f"Standard errors, tests and R² would need the sum of {self._lacking}."

    def steps(self) -> Lesson:
        lesson, title = Lesson(), Heading(f"The work behind {self.formula}")
        lesson._blocks = [title, *coefficients(self._solution), *map(Paragraph, self.notes())]
        vars(lesson)["coef"] = dict(zip(self.coef, self.inference.b))
        return lesson

    def blocks(self, level: float = 0.95) -> list[Block]:
        table = Table(["", "Estimate"], [[name, number(b)] for name, b in self.coef.items()])
        return [Heading(f"OLS: {self.formula}"), table, *map(Paragraph, self.notes())]

    def to_dict(self) -> dict[str, Any]:
        return {"formula": self.formula, "n": self.n, "coef": dict(self.coef)}
