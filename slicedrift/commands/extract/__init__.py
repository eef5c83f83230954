"""`extract`: the model that the tests and the source imply."""
