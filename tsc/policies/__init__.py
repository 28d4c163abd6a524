"""A rule or an agent as one policy, and the policies that wrap another."""
