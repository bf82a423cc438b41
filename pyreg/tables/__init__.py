"""From files and frames to typed columns. Nothing here knows of formulas."""
