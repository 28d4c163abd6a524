"""Notice gridlock, and find where each jam began and why."""
