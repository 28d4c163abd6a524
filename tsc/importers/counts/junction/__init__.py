"""Design and build a single junction for counts that come without a network."""
