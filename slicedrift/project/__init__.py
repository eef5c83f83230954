"""Finding a project and its files."""
