"""Groups of rows that are alike: one clustering, and the views of it."""
