"""Observations, their axes, and the edits that prepare them."""
