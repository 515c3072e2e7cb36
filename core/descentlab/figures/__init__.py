"""What each panel shows."""
