"""Which dummies a model keeps, and what its coefficients are called."""

from __future__ import annotations

import math
from collections.abc import Collection, Mapping
from itertools import product
from typing import NamedTuple

from ..errors import DataError, FormulaError, quote, shorten, suggestion
from ..numeric.products import ONE, Key
from ..tables.labels import level_order, typed_label
from .constants import constant
from .design import column_key, require_few_levels
from .expression import Node
from .terms import Formula, Term, require_few_terms

INTERCEPT = "Intercept"


class Regressor(NamedTuple):
    """One column of the design matrix."""

    name: str
    key: Key
    term: Term  # it has no factors for the intercept
    levels: Mapping[str, str]  # for each categorical factor's key, the level that it marks
    bases: Mapping[str, str]  # for those measured against a base level, that level


def regressors(
    formula: Formula, levels: Mapping[str, Collection[str]], absorbs_constant: bool, merge: bool
) -> list[Regressor]:
    """The model's columns, given the levels that the data hold of each categorical factor.

    As in R, a factor loses its base level when the rest of its term is already in the model.
    """
    ordered = {
        f.key: _base_first(f, levels[f.key], merge) for f in formula.factors if f.key in levels
    }
    found = []
    if formula.has_intercept and not absorbs_constant:
        found.append(Regressor(INTERCEPT, ONE, Term(()), {}, {}))
    spanned = [frozenset[str]()] if formula.has_intercept or absorbs_constant else []
    for term in formula.terms:
        numeric = term.key - ordered.keys()
        by = [factor for factor in term.factors if factor.key in ordered]
        if not by:
            found.append(Regressor(term.name, column_key(numeric), term, {}, {}))
            spanned.append(term.key)
            continue
        alike = [earlier for earlier in spanned if earlier - ordered.keys() == numeric]
        bases = {
            f.key: ordered[f.key][0] for f in by if any(term.key - {f.key} <= key for key in alike)
        }
        choices = [ordered[f.key][f.key in bases :] for f in by]
        for factor, choice in zip(by, choices):
            require_few_levels(factor.typed, len(choice))
            if not choice:
                raise DataError(
                    f"{shorten(factor.typed)} has the one level {quote(bases[factor.key])} in the "
                    "rows used, so there is nothing to compare it with. Leave it out."
                )
        require_few_terms(len(found) + math.prod(map(len, choices)) - 1)
        cells = [cell[::-1] for cell in product(*choices[::-1])]  # the first factor varies fastest
        # With no level left out, the cells add up to the term's numeric part, which may be there.
        for cell in cells[1:] if alike and not bases else cells:
            marks = {factor.key: level for factor, level in zip(by, cell)}
            parts = (
                f.typed + (f"[{marks[f.key]}]" if f.key in marks else "") for f in term.factors
            )
            found.append(
                Regressor(":".join(parts), column_key(numeric, marks.items()), term, marks, bases)
            )
        spanned.append(term.key)
    require_few_terms(sum(regressor.key != ONE for regressor in found))
    names = [regressor.name for regressor in found]
    if len(set(names)) < len(names):
        name = next(name for name in names if names.count(name) > 1)
        raise FormulaError(f"Two coefficients would be called {quote(name)}. Rename the column.")
    return found


def _base_first(factor: Node, levels: Collection[str], merge: bool) -> list[str]:
    ordered = sorted(levels, key=level_order)
    if factor.op != "C" or len(factor.args) < 2:
        return ordered
    given = factor.args[1]
    if given.op != "text" and constant(given) is None:
        raise FormulaError(f'In {quote(factor.typed)}, put the base level in quotes: base="north".')
    text = given.value if given.op == "text" else given.typed
    base = typed_label(text, merge)
    if base not in ordered:
        raise DataError(
            f"{shorten(factor.args[0].typed)} has no level {quote(base)} in the rows used. "
            f"{suggestion(base, ordered)}"
        )
    return [base, *(level for level in ordered if level != base)]
