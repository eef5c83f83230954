"""Working out the values of TypeScript code without running it."""
