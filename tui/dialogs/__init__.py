"""Small windows that open over a page."""
