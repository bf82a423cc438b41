"""Each estimator, and the tests and intervals of its fit."""
