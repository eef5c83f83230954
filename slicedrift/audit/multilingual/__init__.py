"""The audit of tests in BATS, Python, Java, Kotlin, C# and Go: one reader, and a query file for each language."""
