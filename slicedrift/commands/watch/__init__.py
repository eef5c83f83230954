"""`analyze --watch`: running again on each save."""
