"""The tests of a fit's assumptions."""
