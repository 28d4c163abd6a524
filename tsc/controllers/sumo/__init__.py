"""The rules that SUMO runs itself, from programs that they write."""
