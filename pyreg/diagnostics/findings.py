"""What `check` says of one assumption, and how tests are turned into a verdict."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from ..errors import PyregError
from ..fitting.fit import Fit
from ..fitting.test import Test

CLEAR = "no evidence against"
DOUBTFUL = "doubtful"
ALLOWED = "doubtful, but allowed for"
UNTESTED = "not tested"
UNTESTABLE = "cannot be tested"
INAPPLICABLE = "does not apply"
# For what is a matter of degree, and no test:
SLIGHT = "no cause for concern"
STRONG = "worth a look"


class Finding(NamedTuple):
    verdict: str
    advice: str
    next: Sequence[str] = ()  # what to type
    tests: Sequence[Test] = ()
    left_out: Sequence[str] = ()  # why each test that does not suit the fit does not
    figure: str = ""  # the evidence in a few words, where it is no test

    def advised(self, advice: str, *commands: str) -> Finding:
        return self._replace(advice=advice.strip(), next=commands)

    def allowed_for(self, advice: str) -> Finding:
        return self._replace(verdict=ALLOWED).advised(advice)


def evidence(fit: Fit, alpha: float, *makers: Callable[[Any], Test] | str) -> Finding:
    """The tests that can be made, and their verdict, as yet without advice.

    Two tests at 5% would raise a false alarm up to 10% of the time, so they share `alpha`. A
    sentence in place of a test says why it is left out.
    """
    tests, reasons = [], []
    for make in makers:
        if isinstance(make, str):
            reasons.append(make)
            continue
        try:
            tests.append(make(fit))
        except PyregError as reason:
            reasons.append(str(reason))
    for test in tests:
        test.alpha = alpha / len(tests)
    if not tests:
        verdict = UNTESTED
    elif any(test.rejects for test in tests):
        verdict = DOUBTFUL
    else:
        verdict = CLEAR
    return Finding(verdict, "", (), tests, list(dict.fromkeys(reasons)))


def left_out(reason: object) -> Finding:
    return Finding(UNTESTED, "", left_out=[str(reason)])
