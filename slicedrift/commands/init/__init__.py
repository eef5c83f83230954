"""`init`: wiring slicedrift into the hooks, the CI and the build kit that a project has."""
