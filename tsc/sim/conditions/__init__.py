"""What makes an episode more like the street: real sensors, incidents, demand that varies, and people."""
