"""From observations to a result: fills, intervals and a verdict for every cell."""
