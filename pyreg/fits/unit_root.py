"""Which of Dickey and Fuller's distributions, if any, belongs to a model of a series' own past."""

from __future__ import annotations

from collections.abc import Iterator

from ..errors import listing, shorten
from ..formula.autoregression import Autoregression
from ..methods.unit_roots import CASES, DickeyFuller
from ..models.model import Model
from ..numeric.products import ONE
from ..regression.inference import Covariance, Inference
from ..regression.linear import Regression
from ..regression.unit_root import UnitRoot


def unit_root_of(
    model: Model, regression: Regression, covariance: Covariance, is_least_squares: bool
) -> UnitRoot | None:
    found = model.census.autoregression
    if found is None or regression.is_exact:
        return None
    a = [int(key in found.levels) for key in model.keys]
    if not is_least_squares:
        return UnitRoot(a, found.root, None, "is not by least squares")
    kinds = [found.kinds.get(key) for key in model.keys]
    powers = [bool(regression.constant), "trend" in kinds, "square" in kinds]  # 1, t and t²
    obstacle = _obstacle(model, found, covariance)
    if powers != sorted(powers, reverse=True) or ("season" in kinds and not regression.constant):
        obstacle = obstacle or "has a trend or seasons without the lower powers of time"
    law = None if obstacle else DickeyFuller(CASES[sum(powers)], regression.n)
    return UnitRoot(a, found.root, law, obstacle)


def _obstacle(model: Model, found: Autoregression, covariance: Covariance) -> str:
    """White's standard errors are none: in a long series they leave τ as it is."""
    design = model.design
    if design.absorb or not found.is_one_series:
        return "has absorbed effects" if design.absorb else "is not of one unbroken series"
    if design.weights:
        return "has weights"
    if covariance.name in ("HAC", "cluster"):
        return f"has errors that are {covariance.description}"
    if found.delay > 1:
        return "lacks the series' first lag"
    others = [x.name for x in model.regressors if x.key != ONE and found.kinds.get(x.key) == ""]
    return f"also has {listing(others, 3)}" if others else ""


def unit_root_notes(inference: Inference) -> Iterator[str]:
    """What a reader of the table must know, if one of its lines tests for a unit root."""
    root = inference.unit_root
    if root is None or root.root:
        return
    if root.coefficient is None:
        yield "The overall F test has no p-value: it would test for a unit root, which F cannot do."
        return
    name = shorten(inference.names[root.coefficient])
    opening = f"A coefficient of zero on {name} is a unit root, under which neither t nor F holds."
    if isinstance(root.law, DickeyFuller):
        yield (
            f"{opening} So its p is Dickey and Fuller's, one-sided and with {root.law.case}. "
            "Its interval holds only if there is no unit root."
        )
    else:
        yield (
            f"{opening} Nor does Dickey and Fuller's law, as this fit {root.obstacle}, so it has "
            "no p. Its interval holds only if there is no unit root. To test one series, use "
            "dickey_fuller."
        )
