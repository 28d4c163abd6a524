"""The built-in observations. A new one is a function or a class that a file here lists in its `__all__`."""
