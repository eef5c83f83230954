"""Finding and running a project's own programs: its test runner, its compiler and Node."""
