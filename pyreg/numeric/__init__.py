"""Exact arithmetic at speed: columns as integers, their sums, and the core run on Decimals."""
