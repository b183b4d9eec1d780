"""Searching for better settings, of one model or of all within a time budget."""
