"""Matrix factorisation: implicit ALS to rank, and variational Bayesian MF for stars."""
