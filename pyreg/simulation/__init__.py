"""Many samples from a population whose truth is known. Start at simulate.py."""
