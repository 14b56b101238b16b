"""The models that learn by gradient steps."""
