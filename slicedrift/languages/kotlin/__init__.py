"""Kotlin, lowered to the small form."""
