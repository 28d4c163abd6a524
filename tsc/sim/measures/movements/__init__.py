"""Measure each movement of each signal, and a corridor, from where the vehicles are every few seconds."""
