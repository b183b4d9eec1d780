"""What the Prepare page shows of a step before it is applied."""
