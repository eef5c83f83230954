"""The formats that CI systems read. They name files from the top of the repository, as those systems do."""
