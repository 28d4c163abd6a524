"""Comparisons and searches: plan their jobs, run those that have no result yet, and report."""
