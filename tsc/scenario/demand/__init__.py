"""A scenario's traffic: counted when it is loaded, and listed traveller by traveller when a flag changes it."""
