"""Formulas, conditions and weights, and the columns that they make."""
