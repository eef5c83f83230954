"""Holding what the source declares against the design: its elements, their fields, and the flows between them."""
