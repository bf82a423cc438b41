"""What a printed textbook leaves to the tables at its back: the areas of further distributions."""
