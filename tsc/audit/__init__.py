"""The conflict monitor. It checks the lamps that SUMO showed, and shares no code with what sets them."""
