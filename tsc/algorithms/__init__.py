"""Learning algorithms, one file each, found by name."""

DEFAULT_LEARNER = "phase-dqn"
