"""Statistics, plots and reports."""
