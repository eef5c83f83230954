"""The work of the commands that build on an analysis. No command imports another."""
