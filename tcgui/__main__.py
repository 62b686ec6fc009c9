"""`python -m tcgui` is the `tcgui` command."""

from tcgui.cli import main

if __name__ == "__main__":
    raise SystemExit(main())
