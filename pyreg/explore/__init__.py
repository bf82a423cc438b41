"""Describing a table and adding columns to it, before and after a fit."""
