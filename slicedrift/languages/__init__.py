"""Programming languages: their syntax, imports and values. Nothing here knows of tests or of a framework."""
