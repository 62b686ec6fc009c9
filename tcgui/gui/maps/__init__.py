"""Maps of cells: from millions of entries to the tiles on screen, and the controls that choose a slice."""
