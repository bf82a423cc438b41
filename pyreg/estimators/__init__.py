"""The functions that fit a model, such as `ols`. Each is a thin entry to the chapters."""
