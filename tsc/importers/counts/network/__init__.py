"""Fit counts to a given network: find their signals and roads, and sample routes that add up to them."""
