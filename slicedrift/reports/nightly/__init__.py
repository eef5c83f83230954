"""The nightly report: one page, a digest and the data."""
