"""`generate --criteria`: one test for each acceptance criterion."""
