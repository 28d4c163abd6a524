"""From flags, TOML and keywords to a frozen `Run`, `Evaluation`, `Study` or `Search`.

This is the only place with dictionaries of options. Each command's input is parsed here once.
"""
