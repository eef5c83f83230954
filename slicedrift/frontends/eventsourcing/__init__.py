"""Python's `eventsourcing`, under pytest or unittest."""
