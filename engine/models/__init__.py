"""The models, each of which turns a person's answers into scores for films."""
