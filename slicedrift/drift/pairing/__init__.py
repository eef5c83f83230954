"""Pairing the scenarios of one slice with its specs."""
