"""Better fills than one CP model gives: several estimates of every cell, blended on held-out cells."""
