"""Experience: collecting it, storing it and turning it into returns."""
