"""From flags, TOML and keywords to a `RunConfig`."""
