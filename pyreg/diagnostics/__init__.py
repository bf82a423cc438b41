"""Checks of the assumptions behind a fit, in numbers and in pictures."""
