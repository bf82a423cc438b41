"""Separation, spelled out in the user's own names."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence

from ..errors import DataError, listing, shorten
from ..methods.families import Binary, Family
from ..models.model import Model
from ..numeric.products import ONE, Key
from ..regression.sample import Sample
from ..regression.separation import SeparationSearch

_MOST_NAMED = 8  # a message names no more columns, so no more are tried one by one


def require_mixed_levels(family: Family, model: Model) -> None:
    """Refuse the commonest separation at a glance: a level whose rows all pull one way.

    The general search would find it too, but could not name a base level, which has no dummy.
    """
    labels, sample = model.passes.all_rows().categories, model.sample
    for term in model.design.formula.terms:
        if not term.key <= labels.keys():
            continue
        cells = list(zip(*(labels[factor.key] for factor in term.factors)))
        directions = defaultdict(set)
        for cell, y in set(zip(cells, sample.y.numerators)):
            directions[cell].add(family.best_direction(y))
        one_way = {cell for cell, found in directions.items() if found in ({1}, {-1})}
        if one_way:
            levels = listing(":".join(cell) for cell in sorted(one_way))
            rows = [row for row, cell in enumerate(cells) if cell in one_way]
            remedy = f"Merge levels or drop {shorten(term.name)}"
            raise _refusal(family, model, sample, f"{shorten(term.name)} = {levels}", rows, remedy)


def separation_error(family: Family, model: Model, search: SeparationSearch) -> DataError:
    keys = _fewest_columns(model, search)
    columns = [x for x in model.regressors if x.key in keys and x.key != ONE]
    names = [x.name for x in columns]
    if any(key not in model.keys for key in keys):
        names.append(f"the effects of {listing(model.design.absorb)}")
    culprit = listing(names) if len(names) == 1 else f"a combination of {listing(names)}"
    terms = {x.term.name for x in columns}
    remedy = f"Drop {listing(terms)}" if len(terms) == len(names) == 1 else "Drop one of these"
    return _refusal(family, model, search.sample, culprit, search.rows(keys), remedy)


def _refusal(
    family: Family, model: Model, sample: Sample, culprit: str, rows: Sequence[int], remedy: str
) -> DataError:
    response = shorten(model.design.formula.response.typed)
    outcomes = {sample.y[row] for row in rows}
    what = f"{response} = {outcomes.pop()}" if len(outcomes) == 1 else response
    if len(rows) == sample.n:
        kind, where, otherwise = "Complete separation", "every row", "add rows"
    else:
        kind = "Quasi-complete separation" if isinstance(family, Binary) else "Separation"
        where = f"{len(rows):,} of the {model.sums.n:,} rows (the first is {sample.place(rows[0])})"
        otherwise = "leave those rows out with where="
    return DataError(
        f"{kind}: {culprit} predicts {what} perfectly in {where}. The likelihood keeps rising as "
        f"coefficients go to infinity, so there is no estimate. {remedy}, or {otherwise}."
    )


def _fewest_columns(model: Model, search: SeparationSearch) -> list[Key]:
    """Some that separate the data, with none to spare. Terms are tried first, and then dummies."""
    terms: dict[frozenset[str], set[Key]] = {}
    for x in model.regressors:
        if x.key != ONE:
            terms.setdefault(x.term.key, set()).add(x.key)
    keys = _without_needless(search, [*reversed(terms.values())], list(search.columns))
    keys = list(search.combination(keys))
    if len(keys) <= _MOST_NAMED:
        keys = _without_needless(search, [{key} for key in keys if key != ONE], keys)
    return list(dict.fromkeys([*keys, *({ONE} & search.columns.keys())]))


def _without_needless(
    search: SeparationSearch, groups: list[set[Key]], keys: list[Key]
) -> list[Key]:
    """The columns, less each group in turn without which the rest still separate the data."""
    in_use = search.combination(keys)
    for group in groups:
        rest = [key for key in keys if key not in group]
        if group.isdisjoint(in_use):
            keys = rest
        elif rest and (found := search.combination(rest)):
            keys, in_use = rest, found
    return keys
