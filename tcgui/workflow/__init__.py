"""Whole jobs, shared by the window and the command line."""
