"""The work itself: specs in, results out. No Qt and no processes."""
