"""The kinds of check, as decorators. README.md says what each one establishes."""

import pytest
from hypothesis import given, settings

symbolic = pytest.mark.symbolic
expectation = pytest.mark.expectation
example = pytest.mark.example
simulated = pytest.mark.simulated
counterexample = pytest.mark.counterexample
rounded = pytest.mark.rounded

for_1_2_and_3_regressors = pytest.mark.parametrize("k", [1, 2, 3])


def sampled(*strategies):
    """A hypothesis property. An example holds several fits, so it gets 2/5 of the usual number."""
    fewer = settings(max_examples=settings().max_examples * 2 // 5)
    return lambda check: pytest.mark.sampled(fewer(given(*strategies)(check)))


def close_to(value, within=1e-12):
    """Equal to 12 digits, however small the value: pytest's default would pass 1e-40 as zero."""
    return pytest.approx(value, rel=within, abs=0)
