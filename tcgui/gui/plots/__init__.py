"""Plot widgets that every view shares."""
