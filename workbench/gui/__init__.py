"""The window. It does no heavy work, and imports neither pandas, scikit-learn nor matplotlib."""
