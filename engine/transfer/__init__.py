"""Histories in and out."""
