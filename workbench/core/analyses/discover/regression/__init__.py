"""Linear and logistic regression, for their coefficients rather than their predictions."""
