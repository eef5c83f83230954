"""Comparing the values and error texts of a scenario with those of a spec."""
