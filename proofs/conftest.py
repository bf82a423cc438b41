"""Register the kinds of check as pytest marks, and a longer search than the seeded one."""

import pytest
from hypothesis import settings

pytest.register_assert_rewrite("proofs.routes")
settings.register_profile("thorough", settings(), max_examples=1000, derandomize=False)


def pytest_configure(config):
    for kind in (
        "symbolic: an identity in indeterminates, and so a proof at the sizes it is run for",
        "sampled: a property of generated data sets, which is evidence and not proof",
        "expectation: a sum over every outcome of the errors, for one fixed design",
        "example: one case worked in full, which is evidence and not proof",
        "simulated: a rate among seeded random samples, which has a sampling error",
        "counterexample: one case that shows a hypothesis to be needed",
        "rounded: involves a logarithm, a root or a quantile, and so has a tolerance",
    ):
        config.addinivalue_line("markers", kind)
