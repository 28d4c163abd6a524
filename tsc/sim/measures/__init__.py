"""What scores an episode: delay, approach time and the audit of the lamps."""
