"""`pyreg.omitted_variable_bias`: what becomes of the slopes when a regressor is left out?

Regress the omitted x₂ on the others, with coefficients δ, and put that into the long regression.
What is left over is orthogonal to the others, so the short regression is b₁ + b₂δ.
"""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction

from ..errors import PyregError, listing, quote
from ..exact import rounded
from ..explanations.working import Pen
from ..formula.coding import Regressor
from ..models.linear_fit import LinearFit, require_linear
from ..numeric.products import RESPONSE, Key
from ..numeric.tolerances import SURE
from ..output.document import Heading, Lines, Paragraph, Table
from ..output.lesson import Lesson
from ..output.numbers import number
from ..regression.by_term import ByTerm, find_term
from ..regression.linear import Regression


def omitted_variable_bias(
    fit: LinearFit, omitted: str | Sequence[str] | LinearFit, *more: str
) -> OmittedVariableBias:
    """Give the long fit and the terms to leave out, or else the short fit and the long one."""
    require_linear(fit)
    if isinstance(omitted, LinearFit):
        return OmittedVariableBias(omitted, _extra_columns(fit, omitted), fit.n)
    columns = fit.regressors
    known = dict.fromkeys([*fit.coef, *(c.term.name for c in columns if c.term.factors)])
    given = omitted if isinstance(omitted, list | tuple) else [omitted]
    names = {find_term(name, known) for name in (*given, *more)}
    return OmittedVariableBias(fit, [c for c in columns if names & {c.name, c.term.name}], fit.n)


class OmittedVariableBias(Lesson):
    """`short`, `long` and `bias` map terms to numbers; so does `delta[omitted term]`."""

    def __init__(self, fit: LinearFit, left_out: list[Regressor], short_n: int) -> None:
        kept = [column for column in fit.regressors if column not in left_out]
        if not (kept and left_out):
            raise PyregError(
                "Leave out at least one term of the long model, and keep at least one."
            )
        names, keys = [c.name for c in kept], [c.key for c in kept]

        def on_kept(key: Key) -> ByTerm[Fraction]:
            return ByTerm(names, Regression(fit.regression.sums, keys, key).b)

        b, short = dict(zip(fit.coef, fit.inference.b)), on_kept(RESPONSE)
        deltas = {column.name: on_kept(column.key) for column in left_out}
        shifts = {name: [b[out] * delta[name] for out, delta in deltas.items()] for name in names}
        self.omitted, self.n, self.long = list(deltas), fit.n, fit.coef
        self.short = ByTerm(names, map(rounded, short.values()))
        self.delta = ByTerm(
            deltas, (ByTerm(names, map(rounded, d.values())) for d in deltas.values())
        )
        self.bias = ByTerm(names, (rounded(sum(shifts[name])) for name in names))
        self.holds = all(
            abs(short[name] - b[name] - sum(parts)) <= SURE * sum(map(abs, [b[name], *parts]))
            for name, parts in shifts.items()
        )
        columns = [self.long, self.short, *self.delta.values(), self.bias]
        rows = [
            [name, *(number(c[name]) if name in c else "" for c in columns)]
            for name in [*names, *deltas]
        ]
        steps = [
            Pen(False).step(
                f"{name}: long + b × δ",
                "{}" + " + {} × {}" * len(deltas),
                self.long[name],
                *(x for out, delta in self.delta.items() for x in (self.long[out], delta[name])),
                rounded(b[name] + sum(shifts[name])),
            )
            for name in names
        ]
        gone = listing(deltas)
        refitted = f" The short fit had {short_n:,} rows, and was fitted again." * (
            short_n != fit.n
        )
        self._blocks = [
            Heading(f"Leaving {gone} out of {fit.formula}"),
            Paragraph(
                f"All regressions use the same {fit.n:,} rows.{refitted} The long one has every "
                f"term, and the short one lacks {gone}. An auxiliary regression of each omitted "
                "term on those kept gives δ. The bias is its long coefficient b, times δ."
            ),
            Table(["", "Long", "Short", *(f"δ of {out}" for out in deltas), "Bias"], rows),
            Lines("\n".join(steps).split("\n")),
            Paragraph(
                f"Short = long + b × δ {'holds' if self.holds else 'FAILS'} for every term. "
                "This is the gap in one sample. It estimates the short regression's bias "
                "only if the long model itself leaves out nothing that matters."
            ),
        ]


def _extra_columns(short: LinearFit, long: LinearFit) -> list[Regressor]:
    keys = [column.key for column in short.regressors]
    known = {column.key for column in long.regressors}
    if stray := [column.name for column in short.regressors if column.key not in known]:
        raise PyregError(
            f"{quote(stray[0])} is in the first model but not in the second. "
            "Give the short fit first, and a long one that contains it."
        )
    roles = [
        (s.design.formula.response.key, s.design.weights, {*s.design.absorb}) for s in (short, long)
    ]
    sums = [s.regression.products.raw.matrix([*keys, RESPONSE]) for s in (short, long)]
    # The long fit may have lost rows in which an omitted term is missing.
    has_lost_rows = short.n + len(short.dropped) == long.n + len(long.dropped) and {
        *short.dropped
    } < {*long.dropped}
    if roles[0] != roles[1] or (sums[0] != sums[1] and not has_lost_rows):
        raise PyregError(
            "The two fits differ in their data, response, weights or absorbed effects. Fit both "
            'alike, or name what to leave out: omitted_variable_bias(long, "x").'
        )
    return [column for column in long.regressors if column.key not in keys]
