"""Scoring models honestly: the problem, its folds, the comparison and what it leaves behind."""
