"""An object that lives in the process of one episode, beside its SUMO, and how that process comes to be."""
