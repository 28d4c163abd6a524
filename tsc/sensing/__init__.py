"""From the truth to what a controller sees."""
