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
from collections.abc import Collection, Container, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import reduce
from itertools import combinations, product
from math import prod
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from ..errors import CollinearityError, DataError, FormulaError, listing, quote, shorten, suggestion
from ..matrix import Matrix
from ..moments import Sums
from ..numeric.products import ONE, Key, Products
from ..numeric.solver import independent
from ..numeric.tolerances import EXACT, ZERO_SQUARE, Rounding
from ..tables.cells import Style
from ..tables.labels import in_order, typed_label
from .constants import constant
from .design import Design, column_key, require_few_levels, variable
from .expression import Node
from .terms import MOST_TERMS, Term, require_few_terms
from .variables import declared_style

if TYPE_CHECKING:
    from ..fitting.on_sums import SampleSums

INTERCEPT = "Intercept"

Cell: TypeAlias = dict[str, str]  # the key of each categorical factor of a term -> one level
# For each product of numeric factors, the sets of categories that the model crosses it with.
Spanned: TypeAlias = dict[frozenset[str], list[set[str]]]


class Regressor(NamedTuple):
    """One column of the design matrix."""

    name: str
    key: Key
    term: Term  # it has no factors for the intercept
    levels: Mapping[str, str]  # for each categorical factor's key, the level that it marks
    bases: Mapping[str, str]  # for those measured against a base level, that level
    # If the term leaves out just one cell, as a:b does beside an intercept, that cell's levels.
    base_group: Mapping[str, str] = {}


class Coding:
    """The columns of a design, given the `levels` that the data hold of each categorical factor.

    A formula does not show all that a model spans. In y ~ treated:C(t) with an effect for each
    person, the cells add up to `treated`, which those effects span because no person changes
    group. The `sums` of the data tell of that, and of cells with no rows.
    """

    def __init__(
        self,
        design: Design,
        levels: Mapping[str, Collection[str]],
        sums: SampleSums | None = None,
        styles: Mapping[str, Style] | None = None,
    ) -> None:
        self.design, self.formula, self.levels, self.sums = design, design.formula, levels, sums
        self.styles = styles or {}  # they have any order of the levels that the data declare

    def regressors(self) -> list[Regressor]:
        """The columns of X, in the order of the formula."""
        columns = self._columns(self._exogenous_and(self.formula.endogenous))
        place = {term: index for index, term in enumerate((Term(()), *self.formula.terms))}
        return sorted(columns, key=lambda column: place[column.term])

    def instruments(self) -> list[Regressor]:
        """The columns that take the endogenous ones' place in Z, beside the exogenous ones."""
        columns = self._columns(self._exogenous_and(self.formula.instruments))
        return [column for column in columns if column.term in self.formula.instruments]

    def require_few_columns(self) -> None:
        """Refuse too large a model before its sums are taken. The levels seen so far will do."""
        for last in (self.formula.endogenous, self.formula.instruments):
            spanned, count = self._spanned_at_first(), 0
            for term in self._exogenous_and(last):
                levels = {f.key: list(self.levels[f.key]) for f in self._categories(term)}
                cells = _Cells(term, levels)  # the count is the same whichever level is the base
                earlier = spanned.setdefault(cells.numeric, [])
                count += len(cells.needed(earlier, count))
                earlier.append(cells.variables)

    def _exogenous_and(self, last: Sequence[Term]) -> list[Term]:
        """The exogenous terms are coded first, so that they have the same columns in X and in Z."""
        exogenous = (term for term in self.formula.terms if term not in self.formula.endogenous)
        return [*exogenous, *last]

    def _spanned_at_first(self) -> Spanned:
        if self.design.absorb:
            return {frozenset(): [{variable(name).key} for name in self.design.absorb]}
        return {frozenset(): [set()]} if self.formula.has_intercept else {}

    def _columns(self, terms: list[Term]) -> list[Regressor]:
        spanned, columns = self._spanned_at_first(), []
        if self.formula.has_intercept and not self.design.absorb:
            columns.append(Regressor(INTERCEPT, ONE, Term(()), {}, {}))
        for term in terms:
            cells = _Cells(term, {f.key: self._base_first(f) for f in self._categories(term)})
            earlier = spanned.setdefault(cells.numeric, [])
            if not cells.factors:
                columns.append(Regressor(term.name, cells.key({}), term, {}, {}))
            elif _is_within(cells.variables, earlier):
                self._require_use_in_interaction(term, cells, terms)
            else:
                if self.sums:
                    earlier += _spanned_in_data(cells, earlier, columns, self.sums)
                columns += self._dummies(cells, earlier)
            earlier.append(cells.variables)
        require_few_terms(sum(column.key != ONE for column in columns))
        for name, count in Counter(column.name for column in columns).items():
            if count > 1:
                raise FormulaError(
                    f"Two coefficients would be called {quote(name)}. Rename the column."
                )
        return columns

    def _dummies(self, cells: _Cells, spanned: list[set[str]]) -> list[Regressor]:
        """The columns of one term with categories."""
        bases = cells.bases(spanned)
        for factor in cells.factors:
            if factor.key in bases and len(cells.levels[factor.key]) == 1:
                raise DataError(
                    f"{shorten(factor.typed)} has the one level {quote(bases[factor.key])} in the "
                    "rows used, so there is nothing to compare it with. Leave it out."
                )
        kept = cells.needed(spanned)
        if self.sums:
            cells.require_rows_in_each(set(self.sums.products.keys))
        base_group = {}
        if len(kept) < cells.count_without(bases):
            if not bases and len(kept) == cells.count_without(()) - 1:
                base_group = next(iter(cells))
            bases = {}  # further cells are left out, so no coefficient is a plain gap from a base
        return [
            Regressor(cells.name(cell), cells.key(cell), cells.term, cell, bases, base_group)
            for cell in kept
        ]

    def _require_use_in_interaction(self, term: Term, cells: _Cells, terms: list[Term]) -> None:
        """A term may add no column only as a part of g*x: then, like the intercept, it gives way.

        Typed by itself, it asks for coefficients that cannot be had, and that must be said.
        """
        absorbed = [name for name in self.design.absorb if {variable(name).key} == cells.variables]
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

    def _categories(self, term: Term) -> list[Node]:
        return [factor for factor in term.factors if factor.key in self.levels]

    def _base_first(self, factor: Node) -> list[str]:
        style = declared_style(factor, self.styles)
        ordered = in_order(self.levels[factor.key], style.levels)
        if factor.op != "C" or len(factor.args) < 2:
            return ordered
        category, given = factor.args
        if given.op != "text" and constant(given) is None:
            raise FormulaError(
                f'In {quote(factor.typed)}, put the base level in quotes: base="north".'
            )
        text = given.value if given.op == "text" else given.typed
        base = typed_label(text, self.design.labels == "merge", style)
        if base not in ordered:
            raise DataError(
                f"{shorten(category.typed)} has no level {quote(base)} in the rows used. "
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
        self.variable = {f.key: f.without_C().key for f in self.factors}
        self.variables = set(self.variable.values())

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

    def needed(self, spanned: list[set[str]], columns_before: int = 0) -> list[Cell]:
        """The cells that get a column, by the rule at the top of this file."""
        for factor in self.factors:
            require_few_levels(factor.typed, len(self.levels[factor.key]))
        kept = []
        for cell in self:
            if not _is_within(self._away_from_base(cell), spanned):
                kept.append(cell)
            if columns_before + len(kept) > MOST_TERMS:
                require_few_terms(columns_before + len(kept), self._advice_on_size())
        return kept

    def _advice_on_size(self) -> str:
        if not self.factors:
            return "Leave some out."
        sizes = " × ".join(f"{len(levels):,}" for levels in self.levels.values())
        return f"{shorten(self.term.name)} has {shorten(sizes)} levels. Merge some, or drop terms."

    def _away_from_base(self, cell: Cell) -> set[str]:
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
        sizes = {key: len(levels) for key, levels in self.levels.items()}
        return prod(size - 1 if key in bases else size for key, size in sizes.items())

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


def _is_within(variables: set[str], spanned: list[set[str]]) -> bool:
    """An interaction spans that of any of its variables; with none, that is a constant."""
    return any(variables <= others for others in spanned)


def _spanned_in_data(
    cells: _Cells, known: list[set[str]], before: list[Regressor], sums: SampleSums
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
            if not has_parts or _is_within(variables, spanned):
                continue

            if are_spanned(cells.groups_by(variables), keys, sums):
                found.append(variables)
    return found


def are_spanned(groups: Sequence[Sequence[Key]], columns: Sequence[Key], sums: SampleSums) -> bool:
    """Whether each group's sum is a combination of these columns and the absorbed effects."""
    known = [*(sums.absorbed.dummies if sums.absorbed else ()), *columns]
    totals: dict[Key, Sequence[Key]] = {("total", i): group for i, group in enumerate(groups)}
    parts = {key: [key] for key in (ONE, *known)} | totals
    raw = products = _of_totals(sums.products, parts)
    if sums.absorbed:
        products = _of_totals(sums.absorbed.within, parts, raw)
    # Of a total that is constant within the absorbed groups, only rounding is left.
    left = [key for key in totals if products[key, key] > ZERO_SQUARE * raw[key, key]]
    # Dummies have few partners, and are quicker to eliminate first.
    known.sort(key=lambda key: len(products.partners(key)))
    return set(left).isdisjoint(independent(products, [*known, *left]))


def _of_totals(
    products: Products, parts: Mapping[Key, Sequence[Key]], raw: Products | None = None
) -> Products:
    """The sums of products of new columns, each the total of some old ones that no other has."""
    place = {part: index for index, group in enumerate(parts.values()) for part in group}
    XtX: list[list[Fraction | int]] = [[0] * len(parts) for _ in parts]
    for a in place:
        for b in products.partners(a):
            if b in place:
                XtX[place[a]][place[b]] += products[a, b]
    rounding = {
        key: reduce(Rounding.widest, (products.rounding.get(part, EXACT) for part in group))
        for key, group in parts.items()
    }
    return Products(list(parts), Sums(products.n, Matrix(XtX), [0] * len(parts), 0), rounding, raw)
