"""What feature steps build and fit. These modules load scikit-learn, so specs name them and never import them."""
