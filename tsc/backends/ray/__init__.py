"""Run on the nodes of a Ray cluster. They need the package installed, and no shared file system."""
