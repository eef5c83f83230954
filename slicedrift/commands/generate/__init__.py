"""Writing the tests that specs or acceptance criteria lack. It starts in `from_specs` or `from_criteria`."""
