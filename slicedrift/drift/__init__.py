"""Placing scenarios in slices, pairing them with specs, and writing what is left over."""
