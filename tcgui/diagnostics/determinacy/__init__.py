"""The Jacobian test of which missing cells the observations fix, and its shortcuts."""
