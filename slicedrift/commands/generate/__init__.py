"""Writing the tests that specs lack, with no language model."""
