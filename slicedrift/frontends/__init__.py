"""Reading test files into scenarios. Each front end is the only place that knows its framework."""
