"""From a typed hypothesis, such as "2*a = b", to the t or F test of its restrictions."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from fractions import Fraction
from itertools import pairwise
from typing import TYPE_CHECKING

from ..elimination import rank
from ..errors import FormulaError, PyregError, counted, quote, require_choice
from ..exact import rounded
from ..formula.constants import constant, each_lag
from ..formula.expression import COMPARISONS, Node, Parser
from ..formula.terms import require_few_terms
from ..inference import ALTERNATIVES, standard_error, t_test
from ..matrix import Matrix, dot
from ..output.numbers import linear_sum, number
from .estimates import Inference, UnknownTerm, find_term, require_residuals, unless_solver_error
from .test import Test
from .unit_root import multiples_in, plus, require_no_unit_root, under_the_right_law

if TYPE_CHECKING:
    from .fit import Fit

DENIAL = "at least one of these does not hold"


def hypothesis_test(fit: Fit, hypothesis: str, alternative: str, alpha: float) -> Test:
    require_choice("alternative", alternative, ALTERNATIVES)
    inference, names = fit.inference, fit.inference.names
    R, r = parse_restrictions(hypothesis, fit)
    require_residuals(inference)
    if len(R) > 1:
        if alternative != "two-sided":
            raise PyregError(
                "A joint test has no direction. Leave out alternative=, or test one restriction."
            )
        null = ", ".join(" = ".join(_sides(a, value, names)) for a, value in zip(R, r))
        require_no_unit_root(fit, R, r)
        return joint_test(inference, R, r, null, alpha)
    by_t = _t_test(inference, R[0], r[0], alternative, alpha)
    return under_the_right_law(fit, by_t, R[0], r[0])


def _t_test(
    inference: Inference, a: Sequence[Fraction], null: Fraction, alternative: str, alpha: float
) -> Test:
    """Of a'β = null."""
    variance = inference.variance(a)
    if not variance:
        raise inference.covariance.too_singular_for(1)
    estimate = unless_solver_error(dot(a, inference.b), null, variance)
    outcome = t_test(estimate, variance, inference.df, null, alternative)
    left, right = _sides(a, null, inference.names)
    gap = f"{number(rounded(estimate))} {'+' if null < 0 else '-'} {right.lstrip('-')}"
    working = f"({gap}) / {number(standard_error(variance))}"
    sign = {"two-sided": "≠", "greater": ">", "less": "<"}[alternative]
    title, denial = f"{outcome.distribution.symbol} test", f"{left} {sign} {right}"
    notes = inference.covariance.notes
    return Test(title, f"{left} = {right}", denial, outcome, alpha, working, notes)


def _sides(a: Sequence[Fraction], null: Fraction, names: Sequence[str]) -> tuple[str, str]:
    """Those of a'β = null, as they are printed."""
    parts = ((rounded(factor), name) for factor, name in zip(a, names) if factor)
    return linear_sum(parts), number(rounded(null), 12)


def joint_test(
    inference: Inference, R: Matrix, r: Sequence[Fraction] | None, null: str, alpha: float
) -> Test:
    outcome = inference.wald_test(R, r)
    title = f"{outcome.distribution.symbol} test of {counted(len(R), 'restriction')}"
    return Test(title, null, DENIAL, outcome, alpha, notes=inference.covariance.notes)


# A linear form: the factor of each coefficient's name, and under "" the constant.
Form = dict[str, Fraction]


def parse_restrictions(text: str, fit: Fit) -> tuple[Matrix, list[Fraction]]:
    """A bare term means "= 0", and a category or a range of lags stands for all its columns."""
    if not isinstance(text, str):
        raise FormulaError('A hypothesis is text, such as "educ = 0" or "exper = 0, tenure = 0".')
    names, categories = list(fit.coef), {x.name: x.term.name for x in fit.regressors if x.levels}
    terms = {name: categories.get(name, "") for name in names}  # "" for any that is no dummy
    parser = Parser(with_levels_quoted(text, names))
    forms: list[Form] = []
    while not forms or parser.accept(","):
        sides = [parser.expression(loosest=2)]  # up to, but not including, a comparison
        while parser.accept("=") or parser.accept("=="):
            sides.append(parser.expression(loosest=2))
        if any(map(parser.accept, COMPARISONS)):
            raise FormulaError(
                f"Write the null hypothesis in {quote(text)} with =. For a one-sided test, "
                'pass alternative="greater" or alternative="less".'
            )
        forms += _forms_that_are_zero(sides, terms)
    parser.expect("", '"=" or ","')
    R = Matrix([form.get(name, Fraction(0)) for name in names] for form in forms)
    if rank(R) < len(R):
        raise FormulaError(
            f"In {quote(text)}, a restriction is empty, or repeats or contradicts the others. "
            "Leave it out."
        )
    return R, [-form.get("", Fraction(0)) for form in forms]


def _forms_that_are_zero(sides: Sequence[Node], terms: Mapping[str, str]) -> list[Form]:
    """a = b = c says that a − b and b − c are zero. One side alone is itself zero."""
    is_against_zero = len(sides) == 1 or (len(sides) == 2 and constant(sides[1]) == 0)
    if is_against_zero and (names := _whole_term(sides[0], terms)):
        return [{name: Fraction(1)} for name in names]
    forms = [_form(side, list(terms)) for side in sides]
    return [plus(left, -1, right) for left, right in pairwise(forms)] or forms


def with_levels_quoted(text: str, names: Sequence[str]) -> str:
    """Put backticks around names that are not expressions, such as region[north]."""
    awkward = [name for name in names if "[" in name or re.search(r"\w \w", name)]
    awkward += [re.sub(r"[\[\]]", "", name) for name in awkward if ")[" in name]  # as R has them
    if not awkward:
        return text
    spellings = "|".join(map(re.escape, sorted(awkward, key=len, reverse=True)))
    already_quoted = r"`[^`]*`"
    any_level = r"[\w.()]+\[[^\]]*\]"  # even a misspelt one, so that it is refused by name
    pattern = rf"{already_quoted}|(?<![\w.])(?:{spellings}|{any_level})(?![\w.])"
    return re.sub(pattern, lambda match: f"`{match[0].strip('`')}`", text)


def _whole_term(part: Node, terms: Mapping[str, str]) -> list[str]:
    """The coefficients of a term that has several: a category, or one with a range of lags."""
    singles = _without_ranges(part)
    if singles == [part.typed]:
        return _dummies(part.typed, terms)
    return [name for one in singles for name in _dummies(one, terms) or [find_term(one, terms)]]


def _without_ranges(part: Node) -> list[str]:
    """lag(x, 1:2):g stands for lag(x):g and lag(x, 2):g."""
    if part.op != ":":
        return [factor.typed for factor in each_lag(part)]
    left, right = map(_without_ranges, part.args)
    require_few_terms(len(left) * len(right))
    return [f"{a}:{b}" for b in right for a in left]


def _dummies(typed: str, terms: Mapping[str, str]) -> list[str]:
    """Those of a categorical term. C(year) is found as "year" too, unless that is a slope."""
    categorical = {term: term for term in terms.values() if term}
    for term in list(categorical):
        categorical.setdefault(re.sub(r"\bC\(([^,()]*)(,[^()]*)?\)", r"\1", term), term)
    others = {name for name, term in terms.items() if not term}
    try:
        spelling = find_term(typed, {*categorical, *others})
    except UnknownTerm:
        return []
    if spelling in others:
        return []
    return [name for name in terms if terms[name] == categorical[spelling]]


def _form(part: Node, names: Sequence[str]) -> Form:
    if (value := constant(part)) is not None:
        return {"": value}
    if part.op not in ("+", "neg", "*", "/", "()"):
        return {find_term(part.typed, names): Fraction(1)}
    if not (multiples := multiples_in(part)):
        raise FormulaError(
            f"{quote(part.typed)} is not linear in the coefficients. A restriction may add them "
            "and multiply them by numbers; an interaction's name has a colon, as in a:b."
        )
    total: Form = {}
    for times, inner in multiples:
        total = plus(total, times, _form(inner, names))
    return total
