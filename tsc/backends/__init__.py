"""Where the hub and the workers run: loops, barriers and restarts."""
