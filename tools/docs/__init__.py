"""Write the generated parts of the manual, and help MkDocs to build its site. `make docs` runs both."""
