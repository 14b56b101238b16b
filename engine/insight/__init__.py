"""Ways of looking at a library and at the models' lists. None of them needs a model."""
