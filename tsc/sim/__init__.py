"""A running simulation: SUMO, the state machine and the score."""
