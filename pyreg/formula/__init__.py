"""From a formula and a table's columns to a Sample: parsing, evaluation, dummies and time."""
