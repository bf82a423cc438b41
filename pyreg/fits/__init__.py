"""What a fit gives: its numbers, tests, predictions and printout. Start at fit.py."""
