"""Which rows are scored, by which metrics, and what the scores come to."""
