"""The Models page: which model to believe, and why."""

from tui.screens.models.screen import ModelsScreen

__all__ = ["ModelsScreen"]
