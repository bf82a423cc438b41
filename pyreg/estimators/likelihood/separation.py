"""Refuse separated data, and name the terms and the rows that are to blame."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Sequence
from fractions import Fraction

from ...errors import DataError, listing, shorten
from ...fitting.absorbed import effect_dummies
from ...fitting.model import Model
from ...formula.sample import Sample
from ...matrix import Vector
from ...methods.families import Binary, Law
from ...numeric.column import Column
from ...numeric.kernels import combination
from ...numeric.products import ONE, Key
from ...numeric.simplex import one_sided_combination
from ...numeric.tolerances import Rounding

_FEW_COLUMNS = (1, 2, 4, 8)  # among which a search is quick


def require_mixed_levels(family: Law, model: Model) -> None:
    """Refuse the commonest separation at a glance: a level whose rows all pull one way.

    The general search would find it too, but could not name a base level, which has no dummy.
    """
    labels, sample = model.passes.all_rows().categories, model.sample
    for term in model.design.formula.terms:
        if not term.key <= labels.keys():
            continue
        cells = list(zip(*(labels[factor.key] for factor in term.factors)))
        directions = defaultdict(set)
        for cell, y in set(zip(cells, sample.y.floats())):
            directions[cell].add(family.best_direction(y))
        one_way = {cell for cell, found in directions.items() if found in ({1}, {-1})}
        if one_way:
            levels = listing(":".join(cell) for cell in sorted(one_way))
            rows = [row for row, cell in enumerate(cells) if cell in one_way]
            remedy = f"Merge levels or drop {shorten(term.name)}"
            raise _refusal(family, model, sample, f"{shorten(term.name)} = {levels}", rows, remedy)


def require_overlap(family: Law, model: Model, sample: Sample, step: Vector) -> None:
    """`step` is the latest of the climb. If there is no top, it shows which way b is running."""
    search = SeparationSearch(sample, list(map(family.best_direction, sample.y.floats())))
    keys, rows = search.culprits(dict(zip(sample.X, map(Fraction, step))))
    if not rows:
        return
    columns = [x for x in model.regressors if x.key in keys and x.key != ONE]
    names = [x.name for x in columns]
    if any(key not in model.keys for key in keys):
        names.append(f"the effects of {listing(model.design.absorb)}")
    culprit = listing(names) if len(names) == 1 else f"a combination of {listing(names)}"
    terms = {x.term.name for x in columns}
    remedy = f"Drop {listing(terms)}" if len(terms) == len(names) == 1 else "Drop one of these"
    raise _refusal(family, model, sample, culprit, rows, remedy)


def _refusal(
    family: Law, model: Model, sample: Sample, culprit: str, rows: Sequence[int], remedy: str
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


def _span(x: Column) -> Fraction:
    return Fraction(max(x.numerators) - min(x.numerators), x.denominator)


class SeparationSearch:
    """`directions` gives each row's `Law.best_direction`.

    A combination of the columns separates the data if it moves some row's index that way, no row's
    the other way, and leaves alone the rows that have a peak. Each row thus sets one condition, or
    two opposite ones.
    """

    def __init__(self, sample: Sample, directions: Sequence[int]) -> None:
        self.columns, self._directions = {**sample.X, **effect_dummies(sample)}, directions
        if sample.absorbed:
            self._remove_first_effects(next(iter(sample.absorbed.values())), directions)
        self._conditions = [
            (row, sign)
            for row, direction in enumerate(directions)
            for sign in ([direction] if direction else [1, -1])
        ]

    def _remove_first_effects(self, labels: Sequence[Hashable], directions: Sequence[int]) -> None:
        """Each group has a row that must stay put, so its effect undoes the move of that row."""
        anchors = {label: row for row, label in enumerate(labels) if not directions[row]}
        rows = [anchors[label] for label in labels]
        for key, x in self.columns.items():
            self.columns[key] = difference = x - x.take(rows)
            difference.rounding = Rounding({}, 2 * x.largest_error())

    def culprits(self, step: dict[Key, Fraction]) -> tuple[list[Key], list[int]]:
        """Some columns that separate the data, and the rows that they predict, if there are any.

        A search of many columns is slow. So it first takes the few that the step moves most, and
        leaves out any that can be spared. Next, the step itself may separate all the rows.
        """
        ones = [ONE] if ONE in self.columns else []
        spans = {key: _span(x) for key, x in self.columns.items() if key != ONE}
        ranked = sorted(spans, key=lambda key: -spans[key] * abs(step.get(key, Fraction(0))))
        for count in _FEW_COLUMNS:
            if self.separate(keys := ones + ranked[:count]):
                for spare in reversed(ranked[:count]):
                    if self.separate(rest := [key for key in keys if key != spare]):
                        keys = rest
                return keys, self._rows(keys)
        moves = combination([self.columns[key] for key in step], list(step.values())).numerators
        if all(move * direction > 0 for move, direction in zip(moves, self._directions)):
            return list(step), list(range(len(moves)))
        factors, _ = self._solve(keys := ones + ranked, self._conditions) or ([], [])
        keys = [key for key, factor in zip(keys, factors) if factor or key == ONE]
        return keys, self._rows(keys) if keys else []

    def separate(self, keys: Sequence[Key]) -> bool:
        return bool(keys and self._solve(keys, self._conditions))

    def _rows(self, keys: Sequence[Key]) -> list[int]:
        """All that these columns can predict perfectly. Rows once found bind the search no more."""
        separated: set[int] = set()
        left = self._conditions
        while left and (found := self._solve(keys, left)):
            separated.update(left[place][0] for place in found[1])
            left = [(row, sign) for row, sign in left if row not in separated]
        return sorted(separated)

    def _solve(
        self, keys: Sequence[Key], conditions: list[tuple[int, int]]
    ) -> tuple[list[Fraction], list[int]] | None:
        rows, signs = zip(*conditions)
        turn = Column(list(signs))
        return one_sided_combination([self.columns[key].take(rows) * turn for key in keys])
