"""What the sampling pattern and a fitted model can and cannot support."""
