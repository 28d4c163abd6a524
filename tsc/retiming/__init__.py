"""Retime a scenario's signals: measure its flows, draft plans from them, and improve the best in SUMO."""
