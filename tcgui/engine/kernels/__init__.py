"""The compiled inner loops. They check nothing: their callers own the shapes and the indices."""
