"""Two-stage least squares: its fit, its three tests, and the work that `explain` shows."""
