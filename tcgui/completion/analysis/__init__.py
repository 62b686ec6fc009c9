"""What is worked out from finished results: residuals, and how far two fits agree."""
