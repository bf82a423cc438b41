"""Audit any regression routine with the theorems, and generate awkward data for your own tests.

This is the only part of pyreg that needs another package: hypothesis.
"""

try:
    import hypothesis  # noqa: F401
except ImportError as error:
    raise ModuleNotFoundError(
        "pyreg.testing needs the package hypothesis. Install it with: pip install hypothesis",
        name="hypothesis",
    ) from error

from .checks import Failure
from .search import audit
from .strategies import (
    Data,
    Panel,
    data_sets,
    factors,
    numbers,
    panels,
    perhaps_weighted,
    picks,
    weights,
    with_column,
)
from .verdict import Verdict

__all__ = [
    "Data",
    "Failure",
    "Panel",
    "Verdict",
    "audit",
    "data_sets",
    "factors",
    "numbers",
    "panels",
    "perhaps_weighted",
    "picks",
    "weights",
    "with_column",
]
