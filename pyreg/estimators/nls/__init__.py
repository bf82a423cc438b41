"""Nonlinear least squares: its fit, and the search for a true minimum."""
