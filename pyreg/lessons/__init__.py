"""Where the numbers of a fit come from, and what they mean."""
