"""Part II of the book: the second half of the course, in which every method is least squares again.

Like Part I, these chapters take columns and matrices, and know nothing of names, files or printing.
docs/reading.md gives their order.
"""
