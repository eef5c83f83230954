"""`code-slice.json`: its entries, the plan of what each file should become, and writing it."""
