"""What every layer needs: errors, files, progress, the rating scale and the home."""
