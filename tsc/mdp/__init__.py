"""The decision process that agents see: observations, rewards and actions."""
