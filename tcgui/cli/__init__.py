"""The `tcgui` command: the window, `complete` and `inspect`."""

from tcgui.cli.dispatch import main

__all__ = ["main"]
