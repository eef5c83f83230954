"""Which slice each test belongs to, and which slices a run judges."""
