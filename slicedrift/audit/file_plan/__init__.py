"""`audit --plan-for`: the kinds of test that one file calls for, and the tests of each kind that it has."""
