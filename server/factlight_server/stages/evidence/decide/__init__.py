"""Decide: the verdict, its confidence and its citations."""
