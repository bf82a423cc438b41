"""`pyreg.check`: which tests suit a fit, what their results mean, and what to type next."""
