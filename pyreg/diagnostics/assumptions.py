"""Can this fit's estimates and standard errors be trusted?

Each assumption is put to the tests that suit the fit. A test can speak against an assumption but
never prove it, so the best verdict is "no evidence against". The most important assumption, that
the errors have mean zero whatever X is, has no test at all: least squares makes X'e = 0 regardless.
"""

from __future__ import annotations

from typing import Any

from ..errors import require_alpha
from ..models.linear_fit import LinearFit, require_linear
from ..output.document import Block, Heading, Lines, Paragraph, Printable, Table
from ..output.numbers import number, p_value, percent
from .commands import Python, folded
from .verdicts import Examiner, Finding


def check(fit: LinearFit, alpha: float = 0.05) -> Check:
    """Each assumption with its evidence, a cautious verdict and the next thing to type."""
    return Check(require_linear(fit), alpha, Python(fit))


class Check(Printable):
    """`findings` maps the name of each assumption to its `Finding`."""

    def __init__(self, fit: LinearFit, alpha: float, commands: Python) -> None:
        require_alpha(alpha)
        self.formula, self.alpha = fit.formula, alpha
        examiner = Examiner(fit, alpha, commands)
        self.findings = {
            "linearity": examiner.linearity(),
            "independence": examiner.independence(),
            "equal variance": examiner.equal_variance(),
            "no autocorrelation": examiner.no_autocorrelation(),
            "normality": examiner.normality(),
            "collinearity": examiner.collinearity(),
            "influential rows": examiner.dominant_rows(),
            "zero conditional mean": Finding(
                "cannot be tested",
                "Least squares makes the residuals uncorrelated with the regressors whether or not "
                "the errors are, so this cannot be tested from residuals. Ask what is left out "
                "that moves with a regressor, whether y acts on one, or one is badly measured. "
                "Any of these biases the estimates, however well the checks above went.",
            ),
        }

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
                f"Tests are at the {percent(self.alpha)} level. Passing one proves nothing, least "
                "of all in a small sample; among so many, one may well fail by chance."
            ),
        ]
        for name, found in self.findings.items():
            blocks.append(Heading(f"{name.capitalize()}: {found.verdict}", 2))
            rows = [
                [t.title, f"{t.symbol} = {number(t.statistic, 4)}", f"p-value {p_value(t.p)}"]
                for t in found.tests
            ]
            blocks += [Table((), rows, "lll")] if rows else []
            blocks += [Paragraph(text) for text in (*found.left_out, found.advice) if text]
            if found.next:
                blocks.append(Lines([f"  {line}" for c in found.next for line in folded(c)]))
        return blocks
