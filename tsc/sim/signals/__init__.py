"""What sets the lamps: the state machine of each signal, and the rules and changes that it follows."""
