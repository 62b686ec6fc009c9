"""One module a format, each of which opens a file as an archive of named arrays."""
