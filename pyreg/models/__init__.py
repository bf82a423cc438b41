"""A formula tied to its data, and the fit that results: its numbers, predictions and printout."""
