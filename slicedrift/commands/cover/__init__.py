"""`cover`: finding the rules that only the code knows, and keeping a test for each."""
