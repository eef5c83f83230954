"""Checking a test file that a model wrote, without running it."""
