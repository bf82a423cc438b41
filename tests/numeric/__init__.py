"""Exact arithmetic, and the accuracy that rests on it."""
