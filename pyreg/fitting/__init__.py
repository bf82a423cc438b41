"""What all estimators share: options, passes over the data, covariances, and `Fit`.

Start at fit.py. on_sums.py and on_rows.py put Part I to work on a model's columns.
"""
