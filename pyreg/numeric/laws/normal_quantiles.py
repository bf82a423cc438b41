"""Many normal quantiles at once, as a Q-Q plot needs. A test holds them to `Normal().ppf`."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from ...distributions import Normal

_FURTHEST_STEP = 0.015  # over which five terms of the series are right to 11 places


def falling_quantiles(shares: Iterable[float]) -> Iterator[float]:
    """Those of shares that fall from one half towards zero.

    Neighbours lie close together, so each follows by Taylor's series from a point z whose share is
    known, at a small part of the cost of `ppf`. When that point is too far off, it is moved.
    """
    normal = Normal()
    z, known_share, density = 0.0, 0.5, normal.pdf(0)
    for share in shares:
        while True:
            step = (share - known_share) / density
            higher_terms = (7 * z + 6 * z**3) / 24 + step * (7 + 46 * z**2 + 24 * z**4) / 120
            higher_terms = z / 2 + step * ((1 + 2 * z**2) / 6 + step * higher_terms)
            quantile = z + step * (1 + step * higher_terms)
            if abs(step) * (1 - z) < _FURTHEST_STEP:
                break
            z, known_share, density = quantile, normal.cdf(quantile), normal.pdf(quantile)
        yield quantile
