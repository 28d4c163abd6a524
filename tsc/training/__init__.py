"""Carry out a `Run`: check it against its site, start or resume it, and show its progress."""
