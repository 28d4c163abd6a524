"""Look-ahead: forked copies of a running episode, which show what would happen."""
