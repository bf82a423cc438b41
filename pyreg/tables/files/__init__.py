"""Find the table in a file: its separator, its header, and the lines that are no observations."""
