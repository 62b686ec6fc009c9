"""The CP model and alternating least squares."""
