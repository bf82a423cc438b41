"""Check the options of a fit, and tie them and the formula to the columns of the data."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from ..errors import PyregError, quote, require_choice
from ..formula.constants import MOST_LAG
from ..formula.design import Design
from ..formula.terms import EVERY_ROW, Formula, parse_conditions, parse_formula
from ..formula.variables import parse_variable, with_weights
from ..tables.options import READ_OPTIONS
from ..tables.source import Names
from .estimates import CLASSICAL, Covariance

COVARIANCES = ("HC0", "HC1", "HC2", "HC3", "HAC")
MOST_WORKERS = 256
ROW_OPTIONS = ("where", "entity", "time", "labels", "consecutive")  # which a description takes too


class Options(NamedTuple):
    weights: str | None = None
    cov: str | None = None
    lags: int | None = None
    cluster: str | None = None
    absorb: str | Sequence[str] | None = None
    entity: str | None = None
    time: str | None = None
    labels: str | None = None
    workers: int | None = None
    where: str | None = None
    consecutive: bool = False

    def checked(self) -> Options:
        """The same options in one spelling, unless they make no sense together."""
        cov = self.cov.upper() if isinstance(self.cov, str) else self.cov
        if cov == "CLUSTER":
            raise PyregError('For clustered errors, leave out cov= and pass cluster="column".')
        if isinstance(cov, str) and cov.startswith("NEWEY"):
            raise PyregError('For Newey-West standard errors, pass cov="HAC".')
        if cov is not None:
            require_choice("cov", cov, COVARIANCES)
        if cov and self.cluster:
            raise PyregError(f'cov="{cov}" and cluster= each choose the covariance. Pass only one.')
        if self.lags is not None and cov != "HAC":
            raise PyregError(
                'lags= is the window of the Newey-West covariance, so it needs cov="HAC". '
                "For a lagged regressor, write lag(x) in the formula."
            )
        require_whole("lags", self.lags, 0, MOST_LAG)
        require_whole("workers", self.workers, 1, MOST_WORKERS)
        require_true_or_false("consecutive", self.consecutive)
        if self.labels is not None:
            require_choice("labels", self.labels, ("merge", "distinct"))
        return self._replace(cov=cov)

    def covariance(self, cluster: str | None = None, period: str = "") -> Covariance:
        """The kind asked for. `cluster` is as the data spell it, and `period` the length of one."""
        if not (self.cov or cluster):
            return CLASSICAL
        from .sandwiches import WHITES, Clustered, NeweyWest

        if cluster:
            return Clustered(cluster)
        if self.cov in WHITES:
            return WHITES[self.cov]()
        return NeweyWest(None if self.lags is None else int(self.lags), period)

    def design(
        self,
        formula: str | Formula,
        names: Names,
        with_instruments: bool = False,
        exposure: str | None = None,
        p: int | None = None,
    ) -> Design:
        given: Sequence[Any] = (
            self.absorb if isinstance(self.absorb, list | tuple) else [self.absorb]
        )
        absorb = tuple(dict.fromkeys(names.resolve(name) for name in given if name is not None))
        cluster, entity, time = (
            None if name is None else names.resolve(name)
            for name in (self.cluster, self.entity, self.time)
        )
        if entity and entity == time:
            raise PyregError(f"{quote(entity)} cannot be both the entity and the time.")
        reserved = [*absorb, *filter(None, (cluster, entity, time))]
        weighting, exposed = (
            None if text is None else parse_variable(text, names)
            for text in (self.weights, exposure)
        )
        # With weights of "1/inc", though, inc may be a regressor.
        reserved += [part.value for part in (weighting, exposed) if part and part.op == "name"]
        if not isinstance(formula, Formula):  # a nonlinear model comes already parsed
            formula = parse_formula(formula, names, reserved, with_instruments, p)
        where = EVERY_ROW if self.where is None else parse_conditions(self.where, names)
        design = Design(
            formula, None, cluster, absorb, entity, time, self.labels, where, exposure=exposed
        )
        design = with_weights(design, self.weights, names)._replace(consecutive=self.consecutive)
        if self.workers and self.workers > 1 and (design.needs_all_rows or self.cov == "HAC"):
            raise PyregError(
                "workers= splits the rows among processes, but lags, trends, summaries such as "
                "mean(), entity=, time=, consecutive= and HAC need them together. "
                "Leave workers= out."
            )
        return design


def options_and_reading(
    function: str, keywords: Mapping[str, Any], not_offered: Mapping[str, str] | None = None
) -> tuple[Options, dict[str, Any]]:
    """An estimator's keywords, as those of the fit and those of reading the data.

    `not_offered` gives, for each option of `ols` that it lacks, what to do instead.
    """
    require_known(keywords)
    for name, remedy in (not_offered or {}).items():
        if keywords.get(name) is not None:
            raise PyregError(f"{function} does not take {name}=. {remedy}")
    own = {name: value for name, value in keywords.items() if name in Options._fields}
    return Options(**own).checked(), {k: v for k, v in keywords.items() if k not in own}


def require_known(options: Mapping[str, Any], known: Iterable[str] = Options._fields) -> None:
    """Whatever is left after a function's own options must be about reading the data."""
    for name in options:
        require_choice("option", name, [*known, *READ_OPTIONS])


def require_true_or_false(option: str, value: object) -> None:
    if value not in (True, False):
        raise PyregError(f"{option}= is True or False, not {quote(value)}.")


def require_whole(
    option: str, value: object, least: int, most: int, may_be_none: bool = True
) -> None:
    if value is None and may_be_none:
        return
    is_whole = hasattr(value, "__index__") and not isinstance(value, bool)
    if not (is_whole and value in range(least, most + 1)):
        raise PyregError(
            f"{option}= must be a whole number from {least} to {most:,}, not {quote(value)}."
        )
