"""What the views of a result are made of."""
