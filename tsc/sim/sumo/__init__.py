"""Start SUMO, talk to it, and collect what it wrote."""
