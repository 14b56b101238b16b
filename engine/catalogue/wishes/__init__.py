"""Wishes in words, read by a small grammar over the catalogue's own vocabulary."""
