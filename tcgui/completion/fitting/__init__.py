"""CP fits, and the search that chooses their transform, rank and ridge."""
