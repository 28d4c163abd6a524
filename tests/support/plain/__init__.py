"""The compiled loops as whole-array NumPy, which the tests hold them to."""
