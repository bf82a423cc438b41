"""The steps around a regression: describing the data, and making new columns from it or a fit."""
