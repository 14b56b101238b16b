"""Finding films by what a person types."""
