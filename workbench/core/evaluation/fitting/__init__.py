"""Fitting models on the folds, here or on a cluster, and blending their answers."""
