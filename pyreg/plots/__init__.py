"""Pictures of data, fits and tests."""
