"""`pin`: writing `@spec <id>` above a test, so that it stays with its spec."""
