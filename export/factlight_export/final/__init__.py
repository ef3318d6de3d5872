"""Training of the final classifier."""
