"""Time pyreg beside its peers, and check that they agree: `python -m benchmarks`."""
