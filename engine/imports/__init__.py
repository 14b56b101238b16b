"""Bringing a history in from other sites, and writing it out again."""
