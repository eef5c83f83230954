"""`extract`: the model that the tests imply."""
