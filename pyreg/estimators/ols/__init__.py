"""Least squares: its fit, the same fit from chunks, and the work that `explain` shows."""
