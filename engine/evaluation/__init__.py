"""Splits, metrics and baselines for measuring the models on held-out data."""
