"""The dialogs that bring a history in, put its matches right, and write it out."""

from tui.screens.importing.export import ExportScreen
from tui.screens.importing.picker import ImportScreen
from tui.screens.importing.review import ReviewScreen

__all__ = ["ExportScreen", "ImportScreen", "ReviewScreen"]
