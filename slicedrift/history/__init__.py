"""Earlier states of a project, read from git objects. Nothing is checked out, and no repository is changed."""
