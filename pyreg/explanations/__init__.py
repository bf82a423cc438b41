"""The work behind each kind of fit, as a student would hand it in. Start at explain.py."""
