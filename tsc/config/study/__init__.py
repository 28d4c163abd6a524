"""From the input of `compare` to a `Study`, and from that of `tune` to a `Search`."""
