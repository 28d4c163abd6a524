"""Where the machine code of a user's kernels is kept."""

for_users: str | None = None  # a temporary folder that the episodes of one command share; None to keep nothing
