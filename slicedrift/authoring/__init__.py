"""Writing and judging tests. The only layer that runs other programs' code."""
