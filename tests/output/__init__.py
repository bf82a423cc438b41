"""The formats of a printout, and the plots."""
