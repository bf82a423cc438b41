"""Which dummies does a model keep, and what are its coefficients called?

A term with categories has a cell for each combination of their levels, and could have a column for
each cell. But the columns of all cells add up to the intercept, those of each level of a to the
dummy for that level, and so on. Whatever the model already has makes some cells redundant.

One rule finds them. Give each category a base level, and note for each cell which categories are
away from their base. Keep the cell unless the model already spans the interaction of just those.
In y ~ a + a:b, the cell with both at base is the intercept's, and those with only a away belong to
the term a. The cells with b away are kept, for every level of a.

The rule loses nothing and leaves no collinearity: the earlier terms can take any values in the
cells left out, are fixed once they have, and each dummy kept then moves one further cell freely.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Collection, Container, Iterator, Mapping, Sequence
from itertools import combinations, product
from typing import NamedTuple, TypeAlias

from ..errors import CollinearityError, DataError, FormulaError, listing, quote, shorten, suggestion
from ..numeric.products import ONE, Key
from ..tables.labels import level_order, typed_label
from .constants import constant
from .design import column_key, require_few_levels
from .expression import Node, node
from .terms import Formula, Term, require_few_terms

INTERCEPT = "Intercept"

Cell: TypeAlias = dict[str, str]  # the key of each categorical factor of a term -> one level
# Given some columns and some groups of columns: is the sum of each group, in the data at hand, a
# combination of the first columns and the absorbed effects?
SpanTest: TypeAlias = Callable[[list[Key], list[list[Key]]], bool]


class Regressor(NamedTuple):
    """One column of the design matrix."""

    name: str
    key: Key
    term: Term  # it has no factors for the intercept
    levels: Mapping[str, str]  # for each categorical factor's key, the level that it marks
    bases: Mapping[str, str]  # for those measured against a base level, that level


def regressors(
    formula: Formula,
    levels: Mapping[str, Collection[str]],
    absorbs_constant: bool,
    merge: bool,
) -> list[Regressor]:
    """The model's columns, given the levels that the data hold of each categorical factor."""
    return Coding(formula, levels, [""] if absorbs_constant else [], merge).regressors()


class Coding:
    """The columns of a formula, given the `levels` that the data hold of each categorical factor.

    `absorbed` names the columns whose effects the model has without dummies. `occupied` has the
    keys of the cells that hold a row; if it is given, an empty cell is refused.

    A formula does not show all that a model spans. In y ~ treated:C(t) with an effect for each
    person, the cells add up to `treated`, which those effects span because no person changes
    group. Only the data can tell, and `is_spanned` asks them.
    """

    def __init__(
        self,
        formula: Formula,
        levels: Mapping[str, Collection[str]],
        absorbed: Sequence[str] = (),
        merge_labels: bool = False,
        occupied: Container[Key] | None = None,
        is_spanned: SpanTest | None = None,
    ) -> None:
        self.formula, self.levels, self.merge_labels = formula, levels, merge_labels
        self.absorbed, self.occupied, self.is_spanned = absorbed, occupied, is_spanned

    def regressors(self) -> list[Regressor]:
        """The columns of X, in the order of the formula."""
        columns = self._after_exogenous(self.formula.endogenous)
        place = {term: index for index, term in enumerate((Term(()), *self.formula.terms))}
        return sorted(columns, key=lambda column: place[column.term])

    def instruments(self) -> list[Regressor]:
        """The columns that take the endogenous ones' place in Z, beside the exogenous ones."""
        columns = self._after_exogenous(self.formula.instruments)
        return [column for column in columns if column.term in self.formula.instruments]

    def _after_exogenous(self, last: Sequence[Term]) -> list[Regressor]:
        """The exogenous terms are coded first, so that they have the same columns in X and in Z."""
        formula = self.formula
        terms = [term for term in formula.terms if term not in formula.endogenous] + list(last)
        columns = []
        # For each product of numeric factors, the sets of categories that it is crossed with.
        spanned: dict[frozenset[str], list[set[str]]] = {}
        if self.absorbed:
            spanned[frozenset()] = [{_column(name).key} for name in self.absorbed]
        elif formula.has_intercept:
            spanned[frozenset()] = [set()]
            columns.append(Regressor(INTERCEPT, ONE, Term(()), {}, {}))
        for term in terms:
            cells = _Cells(term, self._levels_of(term))
            earlier = spanned.setdefault(cells.numeric, [])
            if not cells.factors:
                columns.append(Regressor(term.name, cells.key({}), term, {}, {}))
            elif _is_within(cells.variables, earlier):
                self._require_use_in_interaction(term, cells, terms)
            else:
                if self.is_spanned:
                    earlier += _spanned_in_data(cells, earlier, columns, self.is_spanned)
                columns += self._dummies(cells, earlier, columns)
            earlier.append(cells.variables)
        require_few_terms(sum(column.key != ONE for column in columns))
        for name, count in Counter(column.name for column in columns).items():
            if count > 1:
                raise FormulaError(
                    f"Two coefficients would be called {quote(name)}. Rename the column."
                )
        return columns

    def _dummies(
        self, cells: _Cells, spanned: list[set[str]], before: list[Regressor]
    ) -> list[Regressor]:
        """The columns of one term with categories."""
        bases = cells.bases(spanned)
        for factor in cells.factors:
            levels = cells.levels[factor.key]
            require_few_levels(factor.typed, len(levels) - (1 if factor.key in bases else 0))
            if len(levels) == 1 and factor.key in bases:
                raise DataError(
                    f"{shorten(factor.typed)} has the one level {quote(levels[0])} in the "
                    "rows used, so there is nothing to compare it with. Leave it out."
                )
        kept = []
        for cell in cells:
            if not _is_within(cells.away_from_base(cell), spanned):
                kept.append(cell)
                require_few_terms(len(before) + len(kept) - 1, cells.advice_on_size)
        if self.occupied is not None:
            cells.require_rows_in_each(self.occupied)
        if len(kept) < cells.count_without(bases):
            bases = {}  # further cells are left out, so no coefficient is a plain gap from a base
        return [Regressor(cells.name(c), cells.key(c), cells.term, c, bases) for c in kept]

    def _require_use_in_interaction(self, term: Term, cells: _Cells, terms: list[Term]) -> None:
        """A term may add no column only as a part of g*x: then, like the intercept, it gives way.

        Typed by itself, it asks for coefficients that cannot be had, and that must be said.
        """
        absorbed = [name for name in self.absorbed if {_column(name).key} == cells.variables]
        name = shorten(term.name)
        if cells.numeric or not absorbed:
            raise CollinearityError(
                f"Perfect collinearity: {name} has the same categories as another term, so the "
                f"data cannot tell their effects apart. Drop {name}."
            )
        if not any(term.key < other.key for other in terms):
            raise CollinearityError(
                f"{name} does not vary within {shorten(absorbed[0])}, so the absorbed effects "
                f"leave nothing to estimate its coefficients from. Drop {name}, or do not absorb "
                "them."
            )

    def _levels_of(self, term: Term) -> dict[str, list[str]]:
        """The levels of each of the term's categorical factors, with the base first."""
        categorical = (factor for factor in term.factors if factor.key in self.levels)
        return {factor.key: self._base_first(factor) for factor in categorical}

    def _base_first(self, factor: Node) -> list[str]:
        ordered = sorted(self.levels[factor.key], key=level_order)
        if factor.op != "C" or len(factor.args) < 2:
            return ordered
        variable, given = factor.args
        if given.op != "text" and constant(given) is None:
            raise FormulaError(
                f'In {quote(factor.typed)}, put the base level in quotes: base="north".'
            )
        base = typed_label(given.value if given.op == "text" else given.typed, self.merge_labels)
        if base not in ordered:
            raise DataError(
                f"{shorten(variable.typed)} has no level {quote(base)} in the rows used. "
                f"{suggestion(base, ordered)}"
            )
        return [base, *(level for level in ordered if level != base)]


class _Cells:
    """The combinations of levels in one term. In `levels`, each factor's base comes first."""

    def __init__(self, term: Term, levels: dict[str, list[str]]) -> None:
        self.term, self.levels = term, levels
        self.factors = [factor for factor in term.factors if factor.key in levels]
        self.numeric = term.key.difference(levels)
        # g, C(g) and C(g, base=2) are three factors, but one variable.
        self.variable = {f.key: (f.args[0] if f.op == "C" else f).key for f in self.factors}
        self.variables = set(self.variable.values())
        sizes = " × ".join(f"{len(found):,}" for found in levels.values())
        self.advice_on_size = (
            f"{shorten(term.name)} has {shorten(sizes)} levels. Merge some, or leave terms out."
        )

    def __iter__(self) -> Iterator[Cell]:
        """Every cell. As in R, the first factor varies fastest."""
        for backwards in product(*reversed(self.levels.values())):
            yield dict(zip(self.levels, reversed(backwards)))

    def key(self, cell: Cell) -> Key:
        return column_key(self.numeric, cell.items())

    def name(self, cell: Cell) -> str:
        return ":".join(
            f"{factor.typed}[{cell[factor.key]}]" if factor.key in cell else factor.typed
            for factor in self.term.factors
        )

    def away_from_base(self, cell: Cell) -> set[str]:
        return {self.variable[key] for key, level in cell.items() if level != self.levels[key][0]}

    def bases(self, spanned: list[set[str]]) -> dict[str, str]:
        """A factor loses its base level altogether if the model spans the rest of the term."""
        return {
            key: levels[0]
            for key, levels in self.levels.items()
            if _is_within(self.variables - {self.variable[key]}, spanned)
        }

    def count_without(self, bases: Collection[str]) -> int:
        """The number of cells in which none of these factors is at its base."""
        count = 1
        for key, levels in self.levels.items():
            count *= len(levels) - 1 if key in bases else len(levels)
        return count

    def groups_by(self, variables: Collection[str]) -> list[list[Key]]:
        """The cells' columns, grouped so that their sums are the term with only these variables."""
        groups: dict[tuple[str, ...], list[Key]] = {}
        for cell in self:
            shared = tuple(level for key, level in cell.items() if self.variable[key] in variables)
            groups.setdefault(shared, []).append(self.key(cell))
        return list(groups.values())

    def require_rows_in_each(self, occupied: Container[Key]) -> None:
        empty = [cell for cell in self if self.key(cell) not in occupied]
        if not empty:
            return
        where = listing(f"{f.typed} = {empty[0][f.key]}" for f in self.factors)
        cells = "an empty cell" if len(empty) == 1 else f"{len(empty):,} empty cells"
        raise CollinearityError(
            f"The interaction {shorten(self.term.name)} has {cells}: no row used has {where}, so "
            "the data say nothing about that combination. Merge a level with another, leave one "
            "out with where=, or drop the interaction."
        )


def _column(name: str) -> Node:
    return node("name", name, value=name)


def _is_within(variables: set[str], spanned: list[set[str]]) -> bool:
    """An interaction spans that of any of its variables; with none, that is a constant."""
    return any(variables <= others for others in spanned)


def _spanned_in_data(
    cells: _Cells, known: list[set[str]], before: list[Regressor], is_spanned: SpanTest
) -> list[set[str]]:
    """The smaller interactions inside a term that the data show the model to span already."""
    found: list[set[str]] = []
    keys = [column.key for column in before]
    varying = sorted({cells.variable[key] for key, levels in cells.levels.items() if levels[1:]})
    for size in range(len(varying)):
        for variables in map(set, combinations(varying, size)):
            spanned = known + found
            # An interaction cannot be spanned unless its parts are, which spares most of the tests.
            has_parts = all(_is_within(variables - {one}, spanned) for one in variables)
            is_new = not _is_within(variables, spanned)
            if has_parts and is_new and is_spanned(keys, cells.groups_by(variables)):
                found.append(variables)
    return found
