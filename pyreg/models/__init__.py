"""A formula and its options, tied to the data by a pass over the rows. Start at model.py."""
