"""Who gains and who loses: the figures of each movement and of a corridor, and their part of the report."""
