"""The data sets in the home, each parsed once."""
