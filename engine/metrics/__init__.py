"""Measures of ranking and of predicted stars."""
