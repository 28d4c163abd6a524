"""Programs that keep the repository, and are no part of the package."""
