"""Parsing TypeScript, and working out its values without running it. Knows nothing of tests or Emmett."""
