"""Table steps reshape the table before any split. Feature steps learn, so they are fitted inside each fold."""
