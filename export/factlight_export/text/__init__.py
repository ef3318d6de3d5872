"""Training of the article screen."""
