"""Fitted models: from a formula and data to estimates, tests and predictions."""
