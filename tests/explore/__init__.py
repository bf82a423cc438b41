"""Describing a table, and adding columns to it."""
