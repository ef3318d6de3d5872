"""Rank: the few passages that are about the claim."""
