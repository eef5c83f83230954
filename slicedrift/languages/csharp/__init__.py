"""C#, of which only the classes and methods are read."""
