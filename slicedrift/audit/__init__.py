"""Whether tests check anything: rules, a score for each file, and the kinds of test that each slice calls for."""
