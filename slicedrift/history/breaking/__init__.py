"""`breaking`: the changes to event types that stored events would not survive."""
