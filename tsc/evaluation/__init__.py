"""Test a policy: load it at its site, run its episodes, and record or show them."""
