"""The tabs of the window. Each reads the document, and none reads another."""
