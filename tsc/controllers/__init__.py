"""Classical controllers, one file each, found by name."""
