"""From a hypothesis as it is typed to a test printed in four steps."""
