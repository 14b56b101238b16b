"""Data sets: reading releases, and keeping them parsed in the data directory."""
