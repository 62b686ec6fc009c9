"""What every figure is made of, and charts of lines, dots and bars."""
