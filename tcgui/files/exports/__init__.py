"""One module a format, each of which streams a result into a file."""
