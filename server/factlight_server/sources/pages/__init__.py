"""Fetching web pages and finding the article in them."""
