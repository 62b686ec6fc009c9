"""The observations nearest to any cell, and how deep in a hole it lies."""
