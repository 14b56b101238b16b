"""Every film of the catalogue, placed among the rated ones by its facts."""
