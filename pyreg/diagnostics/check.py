"""Can this fit's estimates and standard errors be trusted?

Each assumption is put to the tests that suit the fit. A test can speak against an assumption but
never prove it, so the best verdict is "no evidence against". The most important assumption, that
the errors have mean zero whatever X is, has no test at all: least squares makes X'e = 0 regardless.
"""

from __future__ import annotations

from typing import Any

from ..errors import require_alpha
from ..fitting.fit import Fit, require_fit
from ..output.document import Block, Heading, Lines, Paragraph, Printable, Table
from ..output.numbers import p_value, percent
from .examiner import UNTESTED, Examiner, Finding
from .next_steps import Calls, folded


def check(fit: Fit, alpha: float = 0.05) -> Check:
    """Whether a fit's assumptions hold: the evidence on each, a verdict and what to type next."""
    return Check(fit, alpha, Calls(fit))


class Check(Printable):
    """`findings` maps the name of each assumption to its `Finding`."""

    def __init__(self, fit: Fit, alpha: float, commands: Calls) -> None:
        require_alpha(alpha)
        self.findings = Examiner(require_fit(fit, "check"), alpha, commands).findings()
        self.formula, self.alpha = fit.formula, alpha

    def to_dict(self) -> dict[str, Any]:
        findings = {
            name: finding._asdict() | {"tests": [test.to_dict() for test in finding.tests]}
            for name, finding in self.findings.items()
        }
        return {"formula": self.formula, "alpha": self.alpha, "findings": findings}

    def blocks(self) -> list[Block]:
        judged = {name: found for name, found in self.findings.items() if found.verdict != UNTESTED}
        rows = [row for name, found in judged.items() for row in _rows(name, found)]
        blocks: list[Block] = [
            Heading(f"Assumptions: {self.formula}"),
            Table(["Check", "Verdict", "Evidence", "p-value"], rows, "lllr"),
            Paragraph(
                f"Each check is at the {percent(self.alpha)} level; a test that shares it or "
                "rejects too often gets half. Passing proves nothing, and no test can show that "
                "what the model leaves out is unrelated to it."
            ),
        ]
        untested: dict[str, list[str]] = {}  # the checks, by the reason that they share
        for name, found in self.findings.items():
            if name not in judged:
                untested.setdefault(" ".join(found.left_out), []).append(name)
        if untested:
            entries = [f"{', '.join(names).capitalize()}: {why}" for why, names in untested.items()]
            blocks.append(Paragraph(" ".join(["Not tested.", *entries])))
        reasons = [reason for found in judged.values() for reason in found.left_out]
        if reasons:
            blocks.append(Paragraph(f"Left out: {' '.join(dict.fromkeys(reasons))}"))
        for name, found in self.findings.items():
            if found.advice:
                blocks += [Heading(f"{name.capitalize()}: {found.verdict}", 2)]
                blocks += [Paragraph(found.advice)]
            if found.next:
                blocks.append(Lines([line for command in found.next for line in folded(command)]))
        return blocks


def _rows(name: str, found: Finding) -> list[list[str]]:
    """The verdict, with a row for each test."""
    evidence = [[test.title.replace(" test", ""), p_value(test.p)] for test in found.tests]
    first, *others = [[found.figure, ""]] if found.figure or not evidence else evidence
    return [[name.capitalize(), found.verdict, *first], *(["", "", *other] for other in others)]
