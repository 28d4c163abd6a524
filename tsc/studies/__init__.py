"""Trainings, comparisons and searches: what each must run, and what its folder has already."""
