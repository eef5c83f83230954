"""C# under xUnit, NUnit or MSTest. Only the titles and pins of its tests are read."""
