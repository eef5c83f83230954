"""`story`: from a story to Gherkin, and from Gherkin to browser tests."""
