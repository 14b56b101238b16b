"""What each person has rated, seen, saved and hidden."""
