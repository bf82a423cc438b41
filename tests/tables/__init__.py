"""Reading files and data in memory."""
