"""What test runners and Emmett mean: test files to scenarios."""
