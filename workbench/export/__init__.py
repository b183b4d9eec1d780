"""What leaves the product: reports and code."""
