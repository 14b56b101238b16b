"""Finding the film that another site means."""
