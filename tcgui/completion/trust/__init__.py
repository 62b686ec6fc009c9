"""How far to trust the fills: intervals, held-out error, and a verdict on every cell."""
