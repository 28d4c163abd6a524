"""SUMO scenarios, their signals, sensors and scoring."""
