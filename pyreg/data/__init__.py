"""Tables, files and formulas: from what a user has to columns of exact numbers."""
