"""Answers from outside pyreg, for its bundled data, and the scripts that make them."""
