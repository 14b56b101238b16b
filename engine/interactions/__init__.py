"""Who rated what: the sparse matrix, and the ways to split it."""
