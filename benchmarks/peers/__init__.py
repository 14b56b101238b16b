"""movierec beside other recommenders, in one run. Needs the `peers` extra."""
