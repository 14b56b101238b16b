"""MovieLens releases, and people's own tables of ratings."""
