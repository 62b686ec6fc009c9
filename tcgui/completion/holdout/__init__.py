"""Observed cells hidden in the shapes of the real holes, and the error that is scored on them."""
