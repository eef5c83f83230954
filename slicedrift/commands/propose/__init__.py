"""`propose`: undesigned tests as scenarios for the board."""
