"""Python, lowered to the small form. `ast` is not used, as a project may need a newer Python than ours."""
