"""Can this fit's estimates and standard errors be trusted?

Each assumption is put to the tests that suit the fit. A test can speak against an assumption but
never prove it, so the best verdict is "no evidence against". The most important assumption, that
the errors have mean zero whatever X is, has no test at all: least squares makes X'e = 0 regardless.
"""

from __future__ import annotations

from typing import Any

from ...errors import PyregError, require_alpha
from ...fits.fit import Fit
from ...fits.linear_fit import LinearFit
from ...output.document import Block, Heading, Lines, Paragraph, Printable, Table
from ...output.numbers import number, p_value, percent
from .commands import Calls, folded
from .examiner import Examiner


def check(fit: Fit, alpha: float = 0.05) -> Check:
    """Each assumption with its evidence, a cautious verdict and the next thing to type."""
    return Check(fit, alpha, Calls(fit))


def _examiner_of(fit: object) -> type[Examiner]:
    if isinstance(fit, LinearFit):
        return Examiner
    from .other_fits import EXAMINERS

    if type(fit) not in EXAMINERS:
        raise PyregError(f"check needs a fit made by ols or the like, not a {type(fit).__name__}.")
    return EXAMINERS[type(fit)]


class Check(Printable):
    """`findings` maps the name of each assumption to its `Finding`."""

    def __init__(self, fit: Fit, alpha: float, commands: Calls) -> None:
        require_alpha(alpha)
        self.findings = _examiner_of(fit)(fit, alpha, commands).findings()
        self.formula, self.alpha = fit.formula, alpha

    def to_dict(self) -> dict[str, Any]:
        findings = {
            name: finding._asdict() | {"tests": [test.to_dict() for test in finding.tests]}
            for name, finding in self.findings.items()
        }
        return {"formula": self.formula, "alpha": self.alpha, "findings": findings}

    def blocks(self) -> list[Block]:
        verdicts = [[name.capitalize(), found.verdict] for name, found in self.findings.items()]
        blocks: list[Block] = [
            Heading(f"Assumptions: {self.formula}"),
            Table(["Check", "Verdict"], verdicts, "ll"),
            Paragraph(
                f"Tests are at the {percent(self.alpha)} level, and two tests of one assumption "
                f"at {percent(self.alpha / 2)} each. Passing proves nothing, least of all in a "
                "small sample; among so many checks, one may well fail by chance."
            ),
        ]
        for name, found in self.findings.items():
            blocks.append(Heading(f"{name.capitalize()}: {found.verdict}", 2))
            rows = [
                [t.title, f"{t.symbol} = {number(t.statistic, 4)}", f"p-value {p_value(t.p)}"]
                for t in found.tests
            ]
            if rows:
                blocks.append(Table((), rows, "lll"))
            blocks += [Paragraph(text) for text in (*found.left_out, found.advice) if text]
            if found.next:
                blocks.append(Lines([line for command in found.next for line in folded(command)]))
        return blocks
