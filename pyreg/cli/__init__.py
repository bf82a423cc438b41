"""The `pyreg` command."""
