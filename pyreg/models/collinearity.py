"""Perfect collinearity, spelled out in the user's own names."""

from __future__ import annotations

from collections.abc import Sequence

from ..errors import CollinearityError, listing, shorten
from ..exact import logarithm
from ..formula.coding import Regressor
from ..formula.design import Design
from ..numeric.pivots import Dependence
from ..numeric.products import ONE
from ..output.numbers import linear_sum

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
