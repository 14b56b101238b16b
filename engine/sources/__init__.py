"""Where films and ratings come from."""
