"""Finding the file that an import names, as `tsc` does."""
