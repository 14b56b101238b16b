"""Films: their titles, genres and community figures, and ways to find them."""
