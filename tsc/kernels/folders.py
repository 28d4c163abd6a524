"""Where the machine code of a user's kernels is kept if their code has no working copy, as an entry point's has not."""

for_users: str | None = None  # a temporary folder that the episodes of one command share; None to keep nothing
