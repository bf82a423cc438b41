"""Nonlinear least squares: from a formula with parameters to a fit."""
