"""Gather: the documents that may be evidence, and how far each is trusted."""
