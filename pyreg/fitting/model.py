"""A model as it is learnt from the data in one pass: its columns, its sums and its rows."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from typing import Any

from ..errors import CollinearityError, DataError, FormulaError, PyregError, listing, quote, shorten
from ..exact import logarithm
from ..formula.coding import Coding, Regressor
from ..formula.design import Design, columns_in, require_few_levels
from ..formula.expression import NEED_ORDER
from ..formula.rows import Rows
from ..formula.sample import Sample
from ..formula.variables import require_known_labels
from ..numeric.products import ONE, Key
from ..numeric.solver import Dependence
from ..output.numbers import linear_sum
from ..tables.labels import read_labels
from ..tables.reading import open_data
from ..tables.source import Source
from .estimates import Covariance, Inference, inference_of
from .on_sums import RegressionOnSums, SampleSums, TooFewRows
from .options import Options
from .passes import Census, Passes


class Model:
    """Every estimator starts from one. One made from sums or reported numbers has no `passes`."""

    def __init__(
        self, design: Design, census: Census, sums: SampleSums, passes: Passes | None = None
    ) -> None:
        self.design = design._replace(
            calendar=census.calendar, categorical=frozenset(census.levels)
        )
        self.census, self.sums, self._passes = census, sums, passes
        self.has_rows = passes is not None
        if passes:
            passes.design = self.design
        require_known_labels(design.nodes(), census.spelling.words.__getitem__, design.labels)
        if not sums.n:
            raise self._too_few_rows("Too few rows: 0 can be used.")
        if design.labels is None:
            census.spelling.require_distinct_labels()
        self._coding = Coding(design, census.levels, sums, census.spelling.styles)

    @cached_property
    def regressors(self) -> list[Regressor]:
        regressors = self._coding.regressors()
        if not regressors:
            raise FormulaError("The formula leaves nothing to estimate. Add a term after the ~.")
        return regressors

    @cached_property
    def instruments(self) -> list[Regressor]:
        """Those that are not regressors."""
        return self._coding.instruments() if self.design.formula.instruments else []

    @cached_property
    def endogenous(self) -> list[Regressor]:
        return [x for x in self.regressors if x.term in self.design.formula.endogenous]

    def has_effects(self, name: str | None) -> bool:
        """Whether each group of this column has an intercept: absorbed, or by its dummy."""
        dummies = (x.term for x in self.regressors if x.levels and len(x.term.factors) == 1)
        columns = (set(columns_in(term.factors[0].walk())) for term in dummies)
        return name in self.design.absorb or any(used == {name} for used in columns)

    @property
    def names(self) -> list[str]:
        return [regressor.name for regressor in self.regressors]

    @property
    def keys(self) -> list[Key]:
        return [regressor.key for regressor in self.regressors]

    def least_squares(self) -> RegressionOnSums:
        with self.refusals_by_name():
            return RegressionOnSums(self.sums, self.keys)

    def linear_inference(self, regression: RegressionOnSums, covariance: Covariance) -> Inference:
        """A robust covariance takes a second pass over the rows."""
        return inference_of(regression, self.names, covariance, self._passes)

    @contextmanager
    def refusals_by_name(self) -> Iterator[None]:
        """A regression knows only keys and counts. This puts its refusals in the user's terms."""
        try:
            yield
        except Dependence as dependence:
            columns = [*self.regressors, *self.instruments]
            raise collinearity_error(dependence, columns, self.design) from None
        except TooFewRows as problem:
            raise self._too_few_rows(str(problem)) from None

    def covariance(self, options: Options) -> Covariance:
        """The kind that the options ask for."""
        design = self.design
        period = design.calendar.period if design.calendar else ""
        covariance = options.covariance(design.cluster, period)
        if covariance.follows_time:
            self.design = require_order(design, self.passes.source, 'cov="HAC"')
        return covariance

    @property
    def passes(self) -> Passes:
        if self._passes is None:
            raise PyregError(
                "This needs the rows, which a fit from sums or reported numbers lacks. "
                "Fit with pyreg.ols, or pass the rows to fit.predict."
            )
        return self._passes

    @cached_property
    def sample(self) -> Sample:
        """All the rows used, with just the columns that have a coefficient or are instruments."""
        whole = self.passes.whole()
        return whole._replace(
            X={key: whole.column(key) for key in self.keys},
            instruments={z.key: whole.column(z.key) for z in self.instruments},
        )

    def notes(self) -> Iterator[str]:
        """What a reader of any fit must know of how the data were read."""
        design, census = self.design, self.census
        if census.dropped:
            yield census.left_out
        yield from census.notes_on_lags
        yield from census.spelling.notes()
        bases = {key: level for x in self.regressors for key, level in x.bases.items()}
        named = [f"{f.typed} = {bases[f.key]}" for f in design.formula.factors if f.key in bases]
        if named:
            yield f"Base {'level' if len(named) == 1 else 'levels'}: {listing(named)}."
        for term, group in {x.term: x.base_group for x in self.regressors if x.base_group}.items():
            named = [f"{f.typed} = {group[f.key]}" for f in term.factors if f.key in group]
            yield f"Base group of {shorten(term.name)}: {listing(named)}."

    def _too_few_rows(self, message: str) -> DataError:
        census, design = self.census, self.design
        sentences = [message, census.left_out]
        if census.calendar and census.dropped and design.has_lags:
            sentences.append(
                f"Lags follow {quote(design.time)} in steps of {census.calendar.period}. "
                "If each row is the next period, pass consecutive=True."
            )
        for factor in design.formula.factors:
            if 2 * len(census.levels.get(factor.key, ())) > self.sums.n > 3:
                sentences.append(
                    f"{quote(factor.typed)} is a category with a level for nearly every row."
                )
        return DataError(" ".join(filter(None, sentences)))


def read_model(
    formula: str,
    data: Any,
    options: Options,
    reading: dict[str, Any],
    with_instruments: bool = False,
) -> Model:
    """Open the data, tie the formula and the options to its columns, and make the first pass."""
    table = open_data(data, **reading)
    return learn(options.design(formula, table.names, with_instruments), table, options.workers)


def learn(design: Design, table: Source, workers: int | None = None) -> Model:
    table = table.select(design.columns)  # these columns decide which rows are totals
    if ordered := [part for part in design.nodes() if part.op in NEED_ORDER]:
        design = require_order(design, table, shorten(ordered[0].typed))
    passes = Passes(_largest_effect_first(design, table), table, workers)
    census, sums = first_pass(passes)
    return Model(passes.design, census, sums, passes)


def require_order(design: Design, table: Source, what: str) -> Design:
    """For `what` follows the order of the rows: the options must state it, or the table show it."""
    if not design.order_is_stated:
        from ..formula.order import require_plain_order

        return design._replace(shown_by=require_plain_order(table, design.measured_parts(), what))
    return design


def first_pass(passes: Passes) -> tuple[Census, SampleSums]:
    blocks = iter(passes.each(_census_and_sums))
    census, sums = next(blocks)
    for more_census, more_sums in blocks:
        census.include(more_census, passes.design)
        sums.include(more_sums)
    return census, sums


def _census_and_sums(rows: Rows) -> tuple[Census, SampleSums]:
    return Census.of(rows), SampleSums.of(rows.sample)


def _largest_effect_first(design: Design, source: Source) -> Design:
    """The factor with the most levels is the one worth absorbing through group sums."""
    if len(design.absorb) < 2:
        return design
    levels: dict[str, set[str | None]] = {name: set() for name in design.absorb}
    for piece in source.pieces():
        frame = piece()
        for name, found in levels.items():
            found.update(read_labels(frame[name]))
    largest_first = sorted(levels, key=lambda name: -len(levels[name]))
    for name in largest_first[1:]:
        require_few_levels(name, len(levels[name] - {None}), is_effect=True)
    return design._replace(absorb=tuple(largest_first))


MOST_PARTS_SHOWN = 12


def collinearity_error(
    dependence: Dependence, columns: Sequence[Regressor], design: Design
) -> CollinearityError:
    names = {column.key: shorten(column.name) for column in columns}
    name = names[dependence.key]
    culprit = next(column for column in columns if column.key == dependence.key)
    term = shorten(culprit.term.name or culprit.name)
    parts = {key: factor for key, factor in dependence.combination.items() if key in names}
    nearly = "" if dependence.is_exact else ", up to rounding"
    effects = listing(design.absorb)
    if design.absorb and not parts:
        how = f"does not vary within {effects}"
        if dependence.combination:
            how = f"is a sum of effects of {effects}"
        remedy = f"Drop {term}, or do not absorb them."
        if any(culprit.term.key < other.key for other in design.formula.terms):
            remedy += f' To drop it but keep its interactions, end the formula with "- {term}".'
        return CollinearityError(
            f"{name} {how}{nearly}, so the absorbed effects leave nothing to estimate its "
            f"coefficient from. {remedy}"
        )
    shown = list(parts.items())[:MOST_PARTS_SHOWN]
    total = "a combination of " + listing(names[key] for key in parts)
    if all(abs(logarithm(abs(factor))) < 700 for _, factor in shown):
        total = linear_sum(((float(c), "" if key == ONE else names[key]) for key, c in shown), 8)
        if len(parts) > len(shown):
            total += " + ..."
    if set(parts) <= {ONE}:
        return CollinearityError(
            f"{name} does not vary: it is {total} in every row used{nearly}, so the data say "
            f"nothing about its coefficient. Drop {term}."
        )
    total += f" + effects of {effects}" if effects else ""
    return CollinearityError(
        f"Perfect collinearity: {name} = {total} in every row{nearly}, so the data cannot tell "
        f"their effects apart. Drop {term} or a term on the right."
    )
