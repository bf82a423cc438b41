"""The theorems of a first course, argued in words and checked on pyreg's own code."""
