"""Audit any regression routine with the theorems, and generate awkward data for your own tests.

The strategies need the package hypothesis, which is imported only when one of them is asked for.
"""

from importlib import import_module
from typing import Any

from .checks import Failure
from .search import audit
from .verdict import Verdict

_STRATEGIES = [
    *("Data", "Panel", "data_sets", "panels", "with_column", "perhaps_weighted"),
    *("weights", "picks", "numbers", "factors"),
]
__all__ = ["Failure", "Verdict", "audit", *_STRATEGIES]


def __getattr__(name: str) -> Any:
    if name not in _STRATEGIES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(".strategies", __name__), name)
