"""What lies under the chapters: exact columns, their sums at speed, and the choice of digits."""
