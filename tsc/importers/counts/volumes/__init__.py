"""Turn the lines of a sheet into the vehicles of each movement over time, and choose the window to simulate."""
