"""Java, lowered to the small form."""
