"""A test of a unit root, by Dickey and Fuller's distribution or not at all."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction

from ..errors import PyregError
from ..matrix import Matrix
from ..methods.unit_roots import DickeyFuller
from ..regression.inference import Inference
from ..regression.unit_root import UnitRoot
from .test import Lopsided, Test


class _Tau(Lopsided):
    """The critical value decides, as it allows for the length of the series and p does not."""

    def rejects(self, alpha: float = 0.05) -> bool:
        critical = self.critical_value(alpha)
        return self.statistic < critical if self.is_in_lower_tail else self.statistic > critical


def as_unit_root_test(by_t: Test, root: UnitRoot, a: Sequence[Fraction]) -> Test:
    """The same test, of a multiple `a` of the unit root's restriction, under the right law."""
    law = root.law
    if not isinstance(law, DickeyFuller):
        raise PyregError(
            f"{by_t.null} says that the series has a unit root, and under that hypothesis the "
            "statistic does not follow Student's t. Nor does it follow Dickey and Fuller's law, "
            f"as this fit {root.obstacle}. To test one series, use dickey_fuller."
        )
    tau, side, working = by_t.statistic, by_t.outcome.alternative, by_t.working
    if sum(a) < 0:  # it was written the other way round, as in 1 = lag(y)
        tau, working = -tau, f"-{working}"
        side = {"less": "greater", "greater": "less"}.get(side, side)
    outcome = _Tau(tau, law, side)
    notes = [
        "Under a unit root the t statistic, here called τ, does not follow Student's t. Its "
        f"distribution is Dickey and Fuller's for a regression with {law.case}."
    ]
    if side != "less":
        notes.append("The usual test is one-sided, against a coefficient that is less.")
    if outcome.rejects(by_t.alpha) != (outcome.p < by_t.alpha):
        notes.append(
            f"The decision follows the critical value, which allows for the {law.n:,} rows. "
            "The p-value is that of a long series."
        )
    null = f"{by_t.null}, a unit root"
    notes += by_t.notes
    return Test("Dickey-Fuller test", null, by_t.alternative, outcome, by_t.alpha, working, notes)


def require_no_unit_root(inference: Inference, R: Matrix, r: Sequence[Fraction] | None) -> None:
    """For an F test."""
    if inference.unit_root and inference.unit_root.follows_from(R, r):
        raise PyregError(
            "This hypothesis implies that the series has a unit root, and under it the statistic "
            "does not follow F. Test the unit root on its own, with fit.test or dickey_fuller."
        )
