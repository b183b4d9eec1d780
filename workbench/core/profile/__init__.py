"""What a table holds, in numbers. It needs only NumPy, pandas and Arrow, so that the command line starts quickly."""
