"""Training of the small models that label words: persuasion, and the kinds and starts of sentences."""
