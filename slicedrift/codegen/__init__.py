"""Writing tests as source text, adding them to a file, and checking what was written."""
