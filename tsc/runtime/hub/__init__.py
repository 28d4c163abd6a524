"""A run's only shared state."""
