"""Holding tests against designs. Each stage is a function from values to values; `analysis.py` puts them in order."""
